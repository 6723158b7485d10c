import type { Verdict } from '../../shared/protocol/drafts/fields'
import type { DecisionView } from '../../shared/api/inbox'
import { counted } from '../../shared/protocol/base/text'
import { AgentText } from '../components/text/AgentText'

const VERDICT_LABELS: Record<Verdict, string> = { accepted: 'Accepted', declined: 'Declined', superseded: 'Superseded' }

/** "Declined Scheduler", or "Accepted 12 drafts". Revisions that went with a newer one are not counted. */
export function DecisionName({ decisions }: { decisions: DecisionView[] }) {
  const chosen = decisions.filter((decision) => !decision.isStacked)
  const named = chosen.length > 0 ? chosen : decisions
  const [first] = named
  if (!first) return null
  return (
    <span className="truncate">
      {VERDICT_LABELS[first.verdict]}{' '}
      {named.length === 1 ? <AgentText text={first.name} /> : counted(named.length, 'draft')}
    </span>
  )
}
