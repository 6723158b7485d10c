import type { DecisionView } from '../../shared/api/inbox'
import { counted } from '../../shared/protocol/base/text'
import type { Verdict } from '../../shared/protocol/drafts/fields'
import { splitPath } from '../components/setting/names'
import { AgentText } from '../components/text/AgentText'

const VERDICT_LABELS: Record<Verdict, string> = { accepted: 'Accepted', declined: 'Declined', superseded: 'Superseded' }

const CHANGE_LABELS: Partial<Record<string, string>> = {
  invite: 'Added',
  restore: 'Restored',
  'new-key': 'New key for',
}

function verbOf({ kind, verdict, origin, hasComments }: DecisionView): string {
  if (kind === 'revocation') return 'Revoked'
  if (kind === 'change') return CHANGE_LABELS[origin ?? ''] ?? 'Changed'
  return verdict === 'declined' && hasComments ? 'Requested changes from' : VERDICT_LABELS[verdict]
}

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
      {named.length === 1 && first.path !== null && <AgentText text={`: ${splitPath(first.path).name}`} isOneLine />}
    </span>
  )
}
