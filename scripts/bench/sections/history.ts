import { join } from 'node:path'
import type { ConsoleWindow } from '../../../test/support/console-window.js'
import { scratchFolder } from '../../../test/support/desktop.js'
import type { Bench } from '../bench'
import type { Fleet } from '../fleet'
import { duration, percentile, repeat, type Report } from '../report'
import { click, goTo, press, responseTime, sight, waitFor, watchFor } from '../screen'

const WORDS = 'wording invoices escalate disputed Monday refunds translate overdue deploy backups'.split(' ')
const NO_MATCH = sight('.history-count', /^0 of/)
const SOME_MATCH = sight('.history-count', /^[1-9]/)
const ended = (how: string) => sight('.history-status', how)

/** Each keystroke goes between many matches and none, so that every one needs a search and a new list. */
async function keystrokeTime(app: ConsoleWindow): Promise<number> {
  const box = app.page.getByRole('searchbox')
  const waits = await repeat(WORDS.length, async (index) => {
    await box.fill('')
    await waitFor(app, SOME_MATCH)
    await box.fill(`${WORDS[index]}x`)
    await waitFor(app, NO_MATCH)
    return [
      await responseTime(app, press(app, 'Backspace'), SOME_MATCH),
      await responseTime(app, press(app, 'q'), NO_MATCH),
    ]
  })
  await box.fill('')
  await waitFor(app, SOME_MATCH)
  return percentile(waits.flat(), 0.95)
}

async function timeOpening(app: ConsoleWindow, { label }: Fleet, report: Report): Promise<void> {
  const allRead = await watchFor(app, sight('.history-header:not(:has(progress)) .history-count', /^[1-9]/))
  report.timing(
    'Open History, until rows show',
    label,
    await responseTime(app, goTo(app, 'History'), sight('[role=row]')),
  )
  const { inputAt, paintedAt } = await allRead()
  report.timing('Open History, until all is searchable', label, paintedAt - inputAt)
}

async function timeExports(app: ConsoleWindow, { label }: Fleet, report: Report, archive: string): Promise<void> {
  await app.pickInFileDialogs(archive)
  report.timing(
    'Export archive',
    label,
    await responseTime(app, click(app, 'Export archive'), ended('Archive exported')),
  )
  await app.pickInFileDialogs(`${archive}.csv`)
  await app.button('More history actions').click()
  await app.page.getByRole('menuitem', { name: 'Export report' }).click()
  report.timing(
    'Export report',
    label,
    await responseTime(app, click(app, 'Export decrypted'), ended('Report exported')),
  )
}

export async function history({ report, small, year }: Bench): Promise<void> {
  const large = await year()
  for (const fleet of [await small(), large]) {
    const archive = join(scratchFolder(), 'archive.jsonl')
    await fleet.withConsole(async (app) => {
      await timeOpening(app, fleet, report)
      if (fleet === large) {
        const wait = await keystrokeTime(app)
        report.target('History search', `${duration(wait)} a keystroke at p95`, 'under 100 ms', wait < 100)
      }
      await timeExports(app, fleet, report, archive)
    })
  }
}
