import { useEffect, useState } from 'react'
import type { ConversationView } from '../../shared/api/chat'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { ConfirmDialog } from '../components/Dialog'
import { Npub } from '../components/Npub'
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
  useShortcuts('Commands', [{ key: 'r', label: 'Look for commands again', run: refresh }])

  function remove(): void {
    setRemoving(false)
    void bridge.removeConversation({ id }).then(onRemoved)
  }
  const remedies = {
    channel: { label: 'Use a channel', run: onAddChannel },
    retry: { label: 'Try again', run: refresh },
  }

  return (
    <section className="split-detail chat-pane" aria-label="Conversation">
      <header className="chat-header">
        <div>
          <h2 className="title truncate">
            <AgentText text={titleOf(view)} />
          </h2>
          <p className="muted">
            {address.kind === 'direct' ? (
              <>
                <Npub pubkey={address.pubkey} /> · end-to-end encrypted
              </>
            ) : (
              `Channel on ${new URL(address.relay).host}`
            )}
          </p>
        </div>
        <Button size="small" shortcut="R" onClick={refresh}>
          {view.isRefreshing ? 'Refreshing…' : 'Refresh'}
        </Button>
        {(view.isKept || view.messages.length > 0) && (
          <Button size="small" onClick={() => setRemoving(true)}>
            Remove
          </Button>
        )}
      </header>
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
