import type { DecisionView } from '../../shared/api/inbox'
import { counted } from '../../shared/protocol/base/text'
import type { Verdict } from '../../shared/protocol/drafts/fields'
import { AgentText } from '../components/text/AgentText'

const VERDICT_LABELS: Record<Verdict, string> = { accepted: 'Accepted', declined: 'Declined', superseded: 'Superseded' }

const verbOf = ({ kind, verdict }: DecisionView): string =>
  ({ verdict: VERDICT_LABELS[verdict], change: 'Signed settings for', revocation: 'Revoked' })[kind]

/** "Declined Scheduler", or "Accepted 12 drafts". What only followed from another decision is not counted. */
export function DecisionName({ decisions }: { decisions: DecisionView[] }) {
  const chosen = decisions.filter((decision) => !decision.isStacked)
  const named = chosen.length > 0 ? chosen : decisions
  const [first] = named
  if (!first) return null
  const isSeveral = first.kind === 'verdict' && named.length > 1
  return (
    <span className="decision-name">
      {verbOf(first)} {isSeveral ? counted(named.length, 'draft') : <AgentText text={first.name} isOneLine />}
    </span>
  )
}
