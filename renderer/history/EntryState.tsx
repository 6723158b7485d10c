import { isVerified } from '../../shared/review/agents/people'
import type { HistoryEntry } from '../../shared/review/history/entry'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { navigate } from '../state/navigation'
import { showDraft } from './history-view'

const action = (label: string, run: () => void) => (
  <Button size="small" onClick={run}>
    {label}
  </Button>
)

/** Explains an entry that is anything but a draft with its one answer. */
export function EntryState({ entry }: { entry: HistoryEntry }) {
  const { id, outcome, reusedFrom, sender } = entry
  if (entry.hasConflict)
    return (
      <Banner tone="warning">
        Your key signed decisions on this draft that disagree, perhaps on two computers. The earliest stands.
      </Banner>
    )
  if (entry.sentAt === null && entry.action !== null && !entry.ownChange)
    return <Banner>The draft is on none of your relays. What you accepted is known from your own signed answer.</Banner>
  if (entry.action === null)
    return (
      <Banner tone="warning" title="Draft missing.">
        Your decision is signed, but its draft is on none of your relays, or cannot be decrypted. An archive from the
        computer that you decided on may hold it.
      </Banner>
    )
  switch (outcome) {
    case 'reused-id':
      return (
        <Banner tone="warning" actions={reusedFrom && action('Show that draft', () => showDraft(reusedFrom))}>
          You had answered another draft with this request id. This one inherits nothing from it, and was never decided.
        </Banner>
      )
    case 'pending': {
      const screen = isVerified(sender.trust) ? 'inbox' : 'set-aside'
      return (
        <Banner actions={action('Open the draft', () => navigate({ screen, draftId: id }))}>
          No decision has been signed yet.
        </Banner>
      )
    }
    case 'withdrawn':
      return <Banner>It was taken back before it was decided.</Banner>
    case 'expired':
      return <Banner>The time that its sender set ran out before it was decided.</Banner>
    default:
      return null
  }
}
