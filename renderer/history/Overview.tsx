import type { HistoryPage } from '../../shared/api/history'
import { isHex64 } from '../../shared/protocol/events/event'
import { counted } from '../../shared/protocol/base/text'
import { Npub } from '../components/Npub'
import { AgentTimeline } from './AgentTimeline'
import { WeeklyChart } from './WeeklyChart'
import { duration } from './wording'

export function Overview({ page, agent }: { page: HistoryPage; agent: string | null }) {
  const { total, all, weeks, waits } = page
  return (
    <section className="page" aria-label="Overview" tabIndex={0}>
      <h2 className="title">{total === all ? 'All drafts' : counted(total, 'matching draft')}</h2>
      {waits ? (
        <dl className="history-waits">
          {Object.entries({
            'Median wait': waits.median,
            'Nine in ten within': waits.ninetieth,
            'Longest wait': waits.longest,
          }).map(([name, seconds]) => (
            <div key={name} className="card">
              <dt className="muted small">{name}</dt>
              <dd>{duration(seconds)}</dd>
            </div>
          ))}
        </dl>
      ) : (
        weeks.length === 0 && <p className="muted">There are no decisions to chart.</p>
      )}
      {weeks.length > 0 && <WeeklyChart weeks={weeks} />}
      {agent ? (
        <>
          <h3>Timeline {isHex64(agent) && <Npub pubkey={agent} />}</h3>
          <AgentTimeline agent={agent} />
        </>
      ) : (
        <p className="muted">
          Pick a draft to see what it changed and why. Pick an agent above to see its configuration on any date, and
          which draft brought each line of its prompt.
        </p>
      )}
    </section>
  )
}
