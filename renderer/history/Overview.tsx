import { counted } from '../../shared/protocol/base/text'
import type { HistoryPage } from '../../shared/review/history/search'
import { Button } from '../components/Button'
import { DetailHeader } from '../components/panes'
import { Figures } from '../components/Figures'
import { showVersionsOf } from './history-view'
import { WeeklyChart } from './WeeklyChart'
import { duration } from './wording'

export function Overview({ page, agent }: { page: HistoryPage; agent: string | null }) {
  const { total, all, weeks, waits } = page
  return (
    <>
      <DetailHeader title={total === all ? 'Overview' : counted(total, 'result')}>
        {agent && <Button onClick={() => showVersionsOf(agent)}>Agent’s versions</Button>}
      </DetailHeader>
      <section className="page" aria-label="Overview" tabIndex={0}>
        {waits && (
          <Figures
            figures={{
              'Typical wait for a decision': duration(waits.median),
              'Nine in ten decided within': duration(waits.ninetieth),
              'Longest wait': duration(waits.longest),
            }}
          />
        )}
        {weeks.length > 0 ? <WeeklyChart weeks={weeks} /> : <p className="muted">There are no decisions to chart.</p>}
        {total > 0 && <p className="muted">Pick a row to see what it changed and why.</p>}
      </section>
    </>
  )
}
