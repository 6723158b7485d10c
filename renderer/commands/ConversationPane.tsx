import { LockKeyhole, RefreshCw, Trash2 } from 'lucide-react'
import { useEffect, useState } from 'react'
import type { ConversationView } from '../../shared/api/chat'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { ConfirmDialog } from '../components/Dialog'
import { Icon } from '../components/Icon'
import { Menu } from '../components/Menu'
import { Npub } from '../components/Npub'
import { DetailHeader } from '../components/panes'
import { AgentText } from '../components/text/AgentText'
import { useShortcuts } from '../shortcuts/shortcuts'
import { bridge } from '../state/bridge'
import { Composer } from './Composer'
import { titleOf } from './Name'
import { Timeline } from './Timeline'

type Props = { view: ConversationView; onShowEarlier(): void; onAddChannel(): void; onRemoved(): void }

export function ConversationPane({ view, onShowEarlier, onAddChannel, onRemoved }: Props) {
  const { id, address, unread } = view
  const [isRemoving, setRemoving] = useState(false)
  const refresh = (): void => void bridge.refreshConversation({ id })
  useEffect(() => void (unread > 0 && bridge.markRead({ id })), [id, unread, view.messages])
  const isRemovable = view.isKept || view.messages.length > 0
  const removal = { label: 'Remove conversation', run: () => setRemoving(true), disabled: !isRemovable }
  useShortcuts('Conversation', [{ key: 'r', label: 'Look for commands again', run: refresh }, removal])

  function remove(): void {
    setRemoving(false)
    void bridge.removeConversation({ id }).then(onRemoved)
  }
  const remedies = {
    channel: { label: 'Use a channel', run: onAddChannel },
    retry: { label: 'Try again', run: refresh },
  }

  const meta =
    address.kind === 'direct' ? (
      <>
        <Icon name={LockKeyhole} /> End-to-end encrypted · <Npub pubkey={address.pubkey} />
      </>
    ) : (
      `Channel on ${new URL(address.relay).host}`
    )

  return (
    <section className="split-detail chat-pane" aria-label="Conversation">
      <DetailHeader title={<AgentText text={titleOf(view)} />} meta={meta}>
        <Button icon={RefreshCw} shortcut="R" onClick={refresh}>
          {view.isRefreshing ? 'Refreshing…' : 'Refresh'}
        </Button>
        {isRemovable && <Menu label="More actions" items={[{ ...removal, icon: Trash2, isDangerous: true }]} />}
      </DetailHeader>
      <div className="chat-notices">
        {view.notices.map(({ text, remedy }) => (
          <Banner
            key={text}
            tone={remedy === 'retry' ? 'warning' : 'info'}
            actions={
              remedy && (
                <Button size="small" onClick={remedies[remedy].run}>
                  {remedies[remedy].label}
                </Button>
              )
            }
          >
            <AgentText text={text} />
          </Banner>
        ))}
      </div>
      <Timeline view={view} onShowEarlier={onShowEarlier} />
      <Composer view={view} />
      {isRemoving && (
        <ConfirmDialog
          title="Remove this conversation?"
          confirmLabel="Remove"
          isDangerous
          onClose={() => setRemoving(false)}
          onConfirm={remove}
        >
          <p>Its messages are deleted from this computer. Relays and the other side keep their copies.</p>
        </ConfirmDialog>
      )}
    </section>
  )
}
