import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { AgentText } from '../components/text/AgentText'
import { sinceTime } from '../components/time'
import { hostOf, isHalted, troubledRelays } from '../frame/sync-summary'
import { bridge } from '../state/bridge'
import { useMinute } from '../state/clock'
import { navigate } from '../state/navigation'
import { useTopic } from '../state/topics'

export function RelayProblems() {
  const sync = useTopic('sync')
  const builtIn = useTopic('settings')?.builtIn
  const now = useMinute()
  // A built-in relay that is not running has a notice of its own, on every screen.
  const explainedUrl = builtIn && isHalted(builtIn) ? builtIn.url : undefined
  const relays = (sync ? troubledRelays(sync) : []).filter(({ url }) => url !== explainedUrl)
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
      {relays.map((relay) => (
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
