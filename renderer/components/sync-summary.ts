import type { RelayState, SyncState } from '../../shared/api/inbox'
import type { BuiltInRelayState } from '../../shared/api/session'
import { grouped } from '../../shared/protocol/base/text'

export const hostOf = (relay: Pick<RelayState, 'url'>): string => relay.url.replace(/^wss?:\/\/|\/$/g, '')

export const troubledRelays = (sync: SyncState): RelayState[] =>
  sync.relays.filter((relay) => relay.problem !== null || relay.phase === 'down')

export const isHalted = ({ state }: BuiltInRelayState): boolean => state !== 'running' && state !== 'starting'

function troubleOf(relay: RelayState): string {
  if (relay.problem?.fault === 'storage') return 'cannot be saved to disk'
  return relay.phase === 'down' || relay.phase === 'connecting' ? 'is not connected' : 'may hold more drafts'
}

/** The sidebar's few words on the state of sync. The inbox gives each problem in full. */
export function syncSummary(sync: SyncState | undefined): string {
  if (!sync || sync.phase === 'connecting') return 'Connecting…'
  if (sync.phase === 'up-to-date') return 'Up to date'
  if (sync.phase === 'syncing') return sync.received > 0 ? `Syncing · ${grouped(sync.received)} received` : 'Syncing…'
  if (sync.phase === 'checking')
    return sync.checked < sync.received
      ? `Checking ${grouped(sync.checked)} of ${grouped(sync.received)}`
      : 'Checking senders…'
  const [first, ...others] = troubledRelays(sync)
  if (!first) return sync.relays.length === 0 ? 'No relay is set' : 'Sync has stopped'
  return others.length > 0 ? `${others.length + 1} relays have problems` : `${hostOf(first)} ${troubleOf(first)}`
}
