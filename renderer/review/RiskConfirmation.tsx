import type { Review } from '../../shared/api/inbox'
import { Banner } from '../components/Banner'
import { ConfirmDialog } from '../components/Dialog'
import { AgentText } from '../components/text/AgentText'
import { Risks } from './Notices'

type Props = { review: Review; hasMoved: boolean; onConfirm: () => void; onClose: () => void }

export function RiskConfirmation({ review, hasMoved, ...handlers }: Props) {
  return (
    <ConfirmDialog
      title={
        <>
          Accept this draft for <AgentText text={review.name} isOneLine />?
        </>
      }
      {...handlers}
    >
      {hasMoved && (
        <Banner role="alert" title="The review changed after you chose Accept.">
          Cancel to read it again.
        </Banner>
      )}
      <Risks risks={review.risks} />
      <p className="muted">You can still undo for a few seconds after you confirm.</p>
    </ConfirmDialog>
  )
}
