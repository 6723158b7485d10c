import { useState } from 'react'
import { counted } from '../../shared/protocol/base/text'
import { Banner } from '../components/Banner'
import { EmptyState } from '../components/EmptyState'
import { Tabs } from '../components/Tabs'
import { QueueScreen } from '../inbox/QueueScreen'
import { useShortcuts } from '../shortcuts/shortcuts'
import { usePlace } from '../state/navigation'
import { useTopic } from '../state/topics'
import { FailedChecks } from './FailedChecks'
import './set-aside.css'

type Part = 'senders' | 'failed'

const noDrafts = (
  <EmptyState icon="check" title="No drafts are set aside">
    Anyone who knows your public key can send you a draft. Those from a sender that you have not added, or have revoked,
    wait here without a notification.
  </EmptyState>
)

export function SetAsideScreen() {
  const queue = useTopic('queue')
  const place = usePlace()
  const drafts = queue?.unverified.length ?? 0
  const failed = queue?.rejected ?? 0
  const leftOut = queue?.unverifiedLeftOut ?? 0
  const [picked, setPicked] = useState({ part: (drafts === 0 && failed > 0 ? 'failed' : 'senders') as Part, place })
  // Being sent to a draft outranks an earlier pick.
  const part = place !== picked.place && place.draftId ? 'senders' : picked.part
  const show = (next: Part): void => setPicked({ part: next, place })
  useShortcuts('Set aside', [
    { label: 'Show drafts from unknown or revoked senders', run: () => show('senders'), disabled: part === 'senders' },
    { label: 'Show what failed a check', run: () => show('failed'), disabled: part === 'failed' },
  ])

  return (
    <div className="set-aside">
      <Tabs
        label="Set aside"
        value={part}
        onChange={show}
        tabs={[
          { value: 'senders', label: 'Unknown or revoked senders', count: drafts },
          { value: 'failed', label: 'Failed a check', count: failed },
        ]}
      >
        {part === 'failed' ? (
          <FailedChecks />
        ) : (
          <>
            {leftOut > 0 && (
              <Banner tone="warning" title={`${counted(leftOut, 'more draft')} stayed on the relay.`}>
                Only so many are kept from unknown senders. Add a sender as an agent to get all of its drafts.
              </Banner>
            )}
            <QueueScreen list="unverified" title="Drafts set aside" empty={noDrafts} />
          </>
        )}
      </Tabs>
    </div>
  )
}
