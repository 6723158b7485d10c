import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { AgentText } from '../components/text/AgentText'
import { sinceTime } from '../components/time'
import { hostOf, troubledRelays } from '../frame/sync-summary'
import { bridge } from '../state/bridge'
import { useMinute } from '../state/clock'
import { navigate } from '../state/navigation'
import { useTopic } from '../state/topics'

export function RelayProblems() {
  const sync = useTopic('sync')
  const now = useMinute()
  const actions = (
    <>
      <Button size="small" onClick={() => void bridge.retryRelays({})}>
        Try again
      </Button>
      <Button size="small" onClick={() => navigate({ screen: 'settings' })}>
        Manage relays
      </Button>
    </>
  )
  return (
    <div className="frame-notices">
      {(sync ? troubledRelays(sync) : []).map((relay) => (
        <Banner
          key={relay.url}
          tone="warning"
          title={`${hostOf(relay)}, since ${sinceTime(relay.since, now)}.`}
          actions={actions}
        >
          <AgentText text={relay.problem?.message ?? 'The relay is not connected. Countersign keeps trying.'} />
        </Banner>
      ))}
    </div>
  )
}
