import type { RelayState } from '../../shared/api/inbox'
import { listed } from '../../shared/review/drafts/wording'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { hostOf, isHalted, troubledRelays } from '../components/sync-summary'
import { AgentText } from '../components/text/AgentText'
import { sinceTime } from '../components/time'
import { useShortcuts } from '../shortcuts/shortcuts'
import { bridge } from '../state/bridge'
import { useMinute } from '../state/clock'
import { navigate } from '../state/navigation'
import { useTopic } from '../state/topics'
import { useHints } from './hints'

/** Most such relays work in full, so this is said once. After that, only Settings says it. */
function OpenRelayNotice() {
  const known = useHints((hints) => hints.knownOpenRelays)
  const relays = useTopic('sync')?.relays.filter(({ url, isOpenToAll }) => isOpenToAll && !known.includes(url)) ?? []
  const dismiss = (): void => void useHints.setState({ knownOpenRelays: [...known, ...relays.map(({ url }) => url)] })
  useShortcuts('Relays', [
    { label: 'Dismiss the notice about open relays', disabled: relays.length === 0, run: dismiss },
  ])
  if (relays.length === 0) return null
  const action = (
    <Button size="small" onClick={dismiss}>
      Got it
    </Button>
  )
  return (
    <Banner
      role="status"
      title={`On ${listed(relays.map(hostOf))}, anyone can see who writes to whom.`}
      actions={action}
    >
      Drafts stay encrypted. Such a relay lacks NIP-AD, the standard for drafts, and may even refuse them: your agents
      are then told so. The built-in relay has neither problem.
    </Banner>
  )
}

/** It names the relay only if the message does not. */
function titleOf(relay: RelayState, now: number): string {
  const since = sinceTime(relay.since, now)
  return relay.problem?.message.includes(hostOf(relay)) ? `Since ${since}:` : `${hostOf(relay)}, since ${since}:`
}

export function RelayNotices() {
  const sync = useTopic('sync')
  const builtIn = useTopic('settings')?.builtIn
  const now = useMinute()
  // A built-in relay that is not running has a notice of its own, on every screen.
  const explainedUrl = builtIn && isHalted(builtIn) ? builtIn.url : undefined
  const relays = (sync ? troubledRelays(sync) : []).filter(({ url }) => url !== explainedUrl)
  const retry = (): void => void bridge.retryRelays({})
  useShortcuts('Relays', [{ key: 'T', label: 'Try the relays again', disabled: relays.length === 0, run: retry }])
  const actions = (
    <>
      <Button size="small" onClick={retry}>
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
        <Banner key={relay.url} tone="warning" title={titleOf(relay, now)} actions={actions}>
          <AgentText text={relay.problem?.message ?? 'The relay is not connected. Countersign keeps trying.'} />
        </Banner>
      ))}
      <OpenRelayNotice />
    </div>
  )
}
