import { counted } from '../../shared/protocol/base/text'
import { Banner } from '../components/Banner'
import { EmptyState } from '../components/EmptyState'
import { QueueScreen } from '../inbox/QueueScreen'
import { useTopic } from '../state/topics'

const empty = (
  <EmptyState icon="check" title="No drafts from unverified senders">
    Anyone who knows your public key can address a draft to you. Those from senders that you have not attested wait
    here, uncounted and without a notification.
  </EmptyState>
)

export function UnverifiedScreen() {
  const leftOut = useTopic('queue')?.unverifiedLeftOut ?? 0
  return (
    <>
      <div className="frame-notices">
        {leftOut > 0 && (
          <Banner tone="warning" title={`${counted(leftOut, 'more draft')} stayed on the relay.`}>
            Only so many are kept from unverified senders. Add a sender as an agent to get all of its drafts.
          </Banner>
        )}
      </div>
      <QueueScreen list="unverified" title="Unverified drafts" empty={empty} />
    </>
  )
}
