import type { Review, Risk } from '../../shared/api/inbox'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { AgentText } from '../components/text/AgentText'
import { RISK_LABELS } from '../inbox/wording'
import { navigate } from '../state/navigation'

export function Risks({ risks }: { risks: Risk[] }) {
  return risks.map(({ kind, explanation }) => (
    <Banner key={`${kind} ${explanation}`} tone="warning" title={`${RISK_LABELS[kind]}.`}>
      <AgentText text={explanation} />
    </Banner>
  ))
}

function closure({ state, verdict }: Review): string {
  if (state === 'deciding') return `You ${verdict ?? 'decided'} this draft, and the decision is waiting to be sent.`
  if (state === 'resolved')
    return `This draft was already ${verdict ?? 'decided'} with your key, here or on another computer.`
  if (state === 'withdrawn') return 'This draft was withdrawn.'
  return state === 'expired'
    ? 'This draft has expired.'
    : 'This draft reuses the request id of one that was already decided.'
}

type Props = { review: Review; hasMoved: boolean; onOpen: (id: string) => void }

/** Whatever the owner should know before reading the changes. */
export function Notices({ review, hasMoved, onOpen }: Props) {
  const { id, newerId, returned, blockers } = review
  if (review.state !== 'pending') {
    const showHistory = (
      <Button size="small" onClick={() => navigate({ screen: 'history', draftId: id })}>
        See the record
      </Button>
    )
    return (
      <Banner role="alert" title="No longer pending." actions={showHistory}>
        {closure(review)}
      </Banner>
    )
  }
  return (
    <>
      {newerId && (
        <Banner
          role="status"
          title="There is a newer revision."
          actions={
            <Button size="small" onClick={() => onOpen(newerId)}>
              Open it
            </Button>
          }
        >
          You are reading the older one, and deciding here decides only that.
        </Banner>
      )}
      {returned !== null && (
        <Banner tone="danger" title="Your last decision was not sent.">
          <AgentText text={returned} />
        </Banner>
      )}
      {hasMoved && (
        <Banner role="alert" title="This review changed while it was open.">
          The current values or the risks are not what they were. What you see now is what you would sign.
        </Banner>
      )}
      {blockers.map((blocker) => (
        <Banner key={blocker} tone="danger" title="Cannot be accepted yet.">
          <AgentText text={blocker} />
        </Banner>
      ))}
      <Risks risks={review.risks} />
    </>
  )
}
