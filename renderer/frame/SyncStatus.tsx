import { Icon } from '../components/Icon'
import { sinceTime } from '../components/time'
import { useMinute } from '../state/clock'
import { useTopic } from '../state/topics'
import { syncSummary, troubledRelays } from '../components/sync-summary'

export function SyncStatus() {
  const sync = useTopic('sync')
  const now = useMinute()
  const phase = sync?.phase ?? 'connecting'
  const troubled = sync && phase === 'problem' ? troubledRelays(sync) : []
  const isBusy = phase === 'syncing' || phase === 'checking'
  return (
    // While it is busy, a screen reader waits for the outcome and does not read each count.
    <div className="sync-status" role="status" aria-label="Sync" aria-busy={isBusy} data-phase={phase}>
      <Icon name={phase === 'up-to-date' ? 'check' : phase === 'problem' ? 'warning' : 'clock'} />
      <span>
        {syncSummary(sync)}
        {troubled.length > 0 && ` since ${sinceTime(Math.min(...troubled.map((relay) => relay.since)), now)}`}
      </span>
      {sync && isBusy && sync.received > 0 && (
        <progress aria-label="Checked so far" max={sync.received} value={sync.checked} />
      )}
    </div>
  )
}
