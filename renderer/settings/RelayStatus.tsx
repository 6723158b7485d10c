import type { RelayState } from '../../shared/api/inbox'
import { StatusDot } from '../components/Badge'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { RelativeTime } from '../components/RelativeTime'
import { AgentText } from '../components/text/AgentText'
import { bridge } from '../state/bridge'
import { useTopic } from '../state/topics'

const PHASES: Record<RelayState['phase'], string> = {
  connecting: 'Connecting',
  syncing: 'Syncing',
  live: 'Connected',
  down: 'Not connected',
}

export const useRelayState = (url: string): RelayState | undefined =>
  useTopic('sync')?.relays.find((relay) => relay.url === url)

export function RelayPhase({ url }: { url: string }) {
  const { phase = 'connecting', problem } = useRelayState(url) ?? {}
  const tone = phase === 'down' || problem ? 'warning' : phase === 'live' ? 'success' : undefined
  return <StatusDot tone={tone}>{PHASES[phase]}</StatusDot>
}

export function RelayProblem({ url }: { url: string }) {
  const relay = useRelayState(url)
  if (!relay?.problem) return null
  const retry = (
    <Button size="small" aria-label={`Retry ${url}`} onClick={() => void bridge.retryRelays({})}>
      Retry
    </Button>
  )
  return (
    <Banner tone="warning" actions={retry}>
      <AgentText text={relay.problem.message} /> Began <RelativeTime at={relay.since} />.
    </Banner>
  )
}
