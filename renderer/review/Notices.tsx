import type { ReactNode } from 'react'
import type { Review, Risk } from '../../shared/api/inbox'
import { RISK_LABELS } from '../../shared/review/drafts/risk-kinds'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { AgentText } from '../components/text/AgentText'
import { useShortcuts } from '../shortcuts/shortcuts'
import { navigate } from '../state/navigation'

export function RiskBanner({ risk: { kind, explanation }, actions }: { risk: Risk; actions?: ReactNode }) {
  return (
    <Banner tone="warning" title={`${RISK_LABELS[kind]}.`} actions={actions}>
      <AgentText text={explanation} />
    </Banner>
  )
}

export const Risks = ({ risks }: { risks: Risk[] }): ReactNode =>
  risks.map((risk, index) => <RiskBanner key={`${risk.kind} ${index}`} risk={risk} />)

function closure({ state, verdict }: Review): string {
  if (state === 'deciding') return `You ${verdict ?? 'decided'} this draft, and the decision is waiting to be sent.`
  if (state === 'resolved') return `You already ${verdict ?? 'decided'} this draft, here or on another computer.`
  if (state === 'withdrawn') return 'This draft was withdrawn.'
  return state === 'expired' ? 'This draft has expired.' : 'This draft reuses the id of one that was already decided.'
}

/** A banner's button, with its key. */
function Offer({
  shortcut,
  label,
  run,
  children,
}: {
  shortcut: string
  label: string
  run: () => void
  children: string
}) {
  useShortcuts('Review', [{ key: shortcut, label, run }])
  return (
    <Button size="small" onClick={run}>
      {children}
    </Button>
  )
}

type Props = { review: Review; hasMoved: boolean; saveProblem: string | undefined; onOpen: (id: string) => void }

/** Whatever the owner should know before reading the changes. */
export function Notices({ review, hasMoved, saveProblem, onOpen }: Props) {
  const { id, newerId, returned, blockers } = review
  if (review.state !== 'pending') {
    const record = (
      <Offer shortcut="O" label="See this draft in History" run={() => navigate({ screen: 'history', draftId: id })}>
        See it in History
      </Offer>
    )
    return (
      <Banner role="alert" title="No longer pending." actions={record}>
        {closure(review)}
      </Banner>
    )
  }
  const newer = newerId && (
    <Offer shortcut="O" label="Open the newer revision" run={() => onOpen(newerId)}>
      Open it
    </Offer>
  )
  return (
    <>
      {newer && (
        <Banner role="status" title="There is a newer revision." actions={newer}>
          Deciding here decides only this older one.
        </Banner>
      )}
      {returned !== null && (
        <Banner tone="danger" title="Your last decision was not sent.">
          <AgentText text={returned} />
        </Banner>
      )}
      {saveProblem && (
        <Banner tone="danger" role="alert" title="What you changed here would not survive a restart.">
          {saveProblem}
        </Banner>
      )}
      {hasMoved && (
        <Banner role="alert" title="This review changed while it was open.">
          What you see now is what you would sign.
        </Banner>
      )}
      {blockers.map((blocker) => (
        <Banner key={blocker} tone="danger" title="Cannot be accepted.">
          <AgentText text={blocker} />
        </Banner>
      ))}
      {/* The risk of undoing a change is drawn with the offer to merge. */}
      <Risks risks={review.risks.filter(({ kind }) => kind !== 'undoes-change')} />
    </>
  )
}
