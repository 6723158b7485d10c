import { counted } from '../../shared/protocol/base/text'
import { addAgent } from '../agents/add-agent'
import { Button } from '../components/Button'
import { EmptyState } from '../components/EmptyState'
import { syncSummary, troubledRelays } from '../frame/sync-summary'
import { navigate } from '../state/navigation'
import { useTopic } from '../state/topics'

/** An empty list means that nothing is waiting only once every relay has been read to the end. */
export function EmptyInbox() {
  const sync = useTopic('sync')
  const queue = useTopic('queue')
  const manageRelays = <Button onClick={() => navigate({ screen: 'settings' })}>Open Settings</Button>

  if (sync?.relays.some((relay) => relay.problem?.fault === 'no-nip-ad'))
    return (
      <EmptyState icon="warning" title="A relay of yours cannot carry drafts" actions={manageRelays}>
        It does not support NIP-AD. Add the built-in relay in Settings, and have your agents send to it with{' '}
        <code>countersign agents</code>.
      </EmptyState>
    )
  if (sync && (sync.phase === 'problem' || troubledRelays(sync).length > 0))
    return (
      <EmptyState icon="warning" title="Drafts may be waiting" actions={manageRelays}>
        {syncSummary(sync)}, so this list may be incomplete. It fills by itself once every relay can be read.
      </EmptyState>
    )
  if (sync?.phase !== 'up-to-date')
    return (
      <EmptyState icon="clock" title="Looking for drafts">
        {syncSummary(sync)}
      </EmptyState>
    )

  const isNew = queue?.agents === 0
  const strangers = queue?.unverified.length ?? 0
  const actions = (
    <>
      <Button variant={isNew ? 'primary' : 'default'} shortcut="N" onClick={() => addAgent()}>
        Add agent
      </Button>
      {strangers > 0 && (
        <Button onClick={() => navigate({ screen: 'unverified' })}>See {counted(strangers, 'unverified draft')}</Button>
      )}
    </>
  )
  return isNew ? (
    <EmptyState icon="inbox" title="Add your first agent" actions={actions}>
      When an agent wants to change its prompt, model or access, its draft waits here for you. Adding one takes only its
      public key.
    </EmptyState>
  ) : (
    <EmptyState icon="check" title="Nothing to review" actions={actions}>
      New drafts appear here as your agents send them.
    </EmptyState>
  )
}
