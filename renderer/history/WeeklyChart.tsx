import { VERDICTS } from '../../shared/protocol/drafts/fields'
import { OUTCOME_LABELS } from '../../shared/review/history/entry'
import type { Week } from '../../shared/review/history/search'
import { grouped } from '../../shared/protocol/base/text'
import { fullDate } from '../components/time'

const totalOf = (week: Week): number => VERDICTS.reduce((sum, verdict) => sum + week[verdict], 0)
const describe = (week: Week): string =>
  `Week of ${fullDate(week.start)}: ${VERDICTS.map((verdict) => `${grouped(week[verdict])} ${verdict}`).join(', ')}`

/** Each verdict has a fill of its own as well as a colour. */
export function WeeklyChart({ weeks }: { weeks: Week[] }) {
  const most = Math.max(1, ...weeks.map(totalOf))
  return (
    <figure className="weekly-chart card">
      <figcaption className="cluster">
        <strong>Decisions by week</strong>
        {VERDICTS.map((verdict) => (
          <span key={verdict} className="muted small">
            <span className="chart-key" data-verdict={verdict} /> {OUTCOME_LABELS[verdict]}
          </span>
        ))}
      </figcaption>
      <span className="muted small" aria-hidden>
        {grouped(most)}
      </span>
      <div className="chart-bars">
        {weeks.map((week) => (
          <div key={week.start} role="img" title={describe(week)}>
            {VERDICTS.map((verdict) => (
              <span key={verdict} data-verdict={verdict} style={{ height: `${(100 * week[verdict]) / most}%` }} />
            ))}
          </div>
        ))}
      </div>
      <div className="chart-axis muted small" aria-hidden>
        <span>{fullDate(weeks[0]!.start)}</span>
        <span>Week of {fullDate(weeks.at(-1)!.start)}</span>
      </div>
    </figure>
  )
}
