import { Globe, SquareSlash } from 'lucide-react'
import { useDeferredValue, useEffect, useMemo, useState } from 'react'
import { create } from 'zustand'
import type { ConversationRow } from '../../shared/api/chat'
import { counted } from '../../shared/protocol/base/text'
import { Avatar } from '../components/Avatar'
import { Badge } from '../components/Badge'
import { Button, IconButton } from '../components/Button'
import { EmptyState } from '../components/EmptyState'
import { itemAfter } from '../components/list-movement'
import { ListBox } from '../components/ListBox'
import { PaneHeader, RowLines } from '../components/panes'
import { RelativeTime } from '../components/RelativeTime'
import { AgentText } from '../components/text/AgentText'
import { useShortcuts } from '../shortcuts/shortcuts'
import { useRequestedAction } from '../shortcuts/useRequestedAction'
import { bridge } from '../state/bridge'
import { useMinute } from '../state/clock'
import { usePlace } from '../state/navigation'
import { useTopic } from '../state/topics'
import { useCall } from '../state/useCall'
import { ConversationPane } from './ConversationPane'
import { IndexersDialog, LOOKUP_TITLE, NewConversationDialog } from './dialogs'
import { previewOf } from './markdown'
import { titleOf } from './Name'
import './commands.css'

const PAGE = 100
const useShown = create<{ id: string | null; limit: number }>(() => ({ id: null, limit: PAGE }))
const show = (id: string | null): void => useShown.setState({ id, limit: PAGE })
const keyOf = ({ id }: ConversationRow): string => id

function Row({ row }: { row: ConversationRow }) {
  const { address, last, unread, unsent, commandCount } = row
  return (
    <>
      {address.kind === 'direct' ? (
        <Avatar name={row.name} pubkey={address.pubkey} />
      ) : (
        <span className="avatar chat-channel" data-initial="#" aria-hidden />
      )}
      <RowLines
        title={<AgentText text={titleOf(row)} />}
        badges={
          <>
            {unsent > 0 && <Badge tone="danger">Not sent</Badge>}
            {unread > 0 && <Badge tone="info">{unread} new</Badge>}
          </>
        }
        titleEnd={last && <RelativeTime at={last.at} form="short" />}
        detail={last ? <AgentText text={previewOf(last.text)} /> : 'No messages yet'}
        detailEnd={commandCount > 0 && <span className="chat-command-count">{counted(commandCount, 'command')}</span>}
      />
    </>
  )
}

export function CommandsScreen() {
  const { id, limit } = useShown()
  const agent = usePlace((place) => place.agent)
  const overview = useTopic('chat')
  const conversation = useTopic('conversation')
  const offered = useTopic('conversationBots')
  const latest = useMemo(
    () => conversation && { ...conversation, bots: offered?.id === conversation.id ? offered.bots : [] },
    [conversation, offered],
  )
  // Drawing a hundred messages gives way to typing.
  const view = useDeferredValue(latest)
  const [dialog, setDialog] = useState<'bot' | 'channel' | 'indexers' | null>(null)
  const rows = overview?.rows ?? []
  const index = rows.findIndex((row) => row.id === id)
  const { error } = useCall('showConversation', { id, limit })

  // Manifests are refreshed only while they are on show, so an idle console asks for nothing.
  const minute = useMinute()
  useEffect(() => {
    if (!document.hidden) void bridge.showConversation(useShown.getState()).catch(() => undefined)
  }, [minute])
  useEffect(() => void (agent && show(agent)), [agent])

  const step = (by: number) => (): void => show(itemAfter(rows, index, by)?.id ?? null)
  useShortcuts('Conversations', [
    { key: 'j', label: 'Next conversation', run: step(1), repeats: true },
    { key: 'k', label: 'Previous conversation', run: step(-1), repeats: true },
    { key: 'n', label: 'New conversation', run: () => setDialog('bot') },
    { key: 'i', label: LOOKUP_TITLE, run: () => setDialog('indexers') },
  ])
  useRequestedAction()
  const close = (): void => setDialog(null)

  return (
    <div className="split">
      <div className="split-list">
        <PaneHeader title="Commands">
          <Button size="small" icon="plus" onClick={() => setDialog('bot')}>
            New
          </Button>
          <IconButton icon={Globe} label={LOOKUP_TITLE} onClick={() => setDialog('indexers')} />
        </PaneHeader>
        {rows.length > 0 && (
          <ListBox
            label="Conversations"
            items={rows}
            keyOf={keyOf}
            rowHeight={59}
            activeKey={id}
            onActivate={(row) => show(row.id)}
          >
            {(row) => <Row row={row} />}
          </ListBox>
        )}
      </div>
      {view && view.id === id ? (
        <ConversationPane
          key={id}
          view={view}
          onShowEarlier={() => useShown.setState({ limit: limit + PAGE })}
          onAddChannel={() => setDialog('channel')}
          onRemoved={() => show(null)}
        />
      ) : (
        <div className="split-detail">
          {error && (
            <EmptyState icon="warning" title="Conversations could not be opened">
              {error} Restart Countersign to try again.
            </EmptyState>
          )}
          {!error && overview && index < 0 && (
            <EmptyState
              icon={SquareSlash}
              title={rows.length > 0 ? 'Choose a conversation' : 'No conversations yet'}
              actions={<Button onClick={() => setDialog('bot')}>Add a bot or channel</Button>}
            >
              {rows.length > 0
                ? 'Open one of your agents and type / to see what it can do.'
                : 'Your agents appear here once you add them.'}{' '}
              Any other bot can be added by its public key.
            </EmptyState>
          )}
        </div>
      )}
      {overview && dialog === 'indexers' && <IndexersDialog overview={overview} onClose={close} />}
      {overview && (dialog === 'bot' || dialog === 'channel') && (
        <NewConversationDialog
          overview={overview}
          isChannel={dialog === 'channel'}
          onClose={close}
          onDone={(added) => {
            show(added)
            close()
          }}
        />
      )}
    </div>
  )
}
