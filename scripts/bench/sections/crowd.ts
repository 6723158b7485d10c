import { setTimeout as sleep } from 'node:timers/promises'
import { UNDO_MS } from '../../../electron/engine/outbox/decision'
import type { Bench } from '../bench'
import { median, repeat, timed, whole } from '../report'
import { goTo, press, queueRow, responseTime, sight, title, waitFor } from '../screen'
import { liveDraftTime } from './review'

/** Thousands of pending drafts from a thousand agents. */
export async function crowd(bench: Bench): Promise<void> {
  const fleet = await bench.crowd()
  const { app } = fleet
  const size = `${whole(fleet.pending)} pending, ${whole(fleet.shape.agents)} agents`
  const note = (what: string, ms: number): void => bench.report.timing(what, size, ms)

  const { queueMs, completeMs } = await fleet.firstSync()
  note('First sync, until the queue is usable', queueMs)
  note('First sync, everything verified and stored', completeMs)
  note('Later launch', await timed(() => app.launch().then(() => waitFor(app, title(fleet.pending), queueRow()))))
  await app.quit()

  await fleet.withConsole(async () => {
    const next = await repeat(10, async (index) => {
      await sleep(150)
      const name = await app
        .rows()
        .nth(index + 1)
        .locator('strong')
        .innerText()
      return responseTime(app, press(app, 'j'), sight('[aria-label="Draft review"] :is(h1, h2)', `${name}\\b`))
    })
    note('Next draft', median(next))

    note('Select all', await responseTime(app, press(app, '*'), sight('[aria-label="Selected drafts"]')))
    await waitFor(app, sight('button[aria-disabled=false]', 'Decline'))
    note('Decline all', await responseTime(app, press(app, 'd'), title(0), sight('.toast', 'Undo')))
    note('Undo that', await responseTime(app, press(app, 'z'), title(fleet.pending)))
    await app.page.keyboard.press('Escape')

    await app.page.keyboard.press('/')
    await app.field('Search drafts').fill('Agent')
    note(
      'Search the queue, a keystroke',
      await responseTime(app, press(app, 'q'), sight('.queue:not(:has([role=option]))')),
    )
    await app.field('Search drafts').fill('')
    note('Live draft to its row, p95', await liveDraftTime(fleet, app))
    note('Open Agents', await responseTime(app, goTo(app, 'Agents'), sight('[aria-label=Agents] [role=option]')))

    await goTo(app, 'Inbox')()
    await responseTime(app, press(app, '*'), sight('[aria-label="Selected drafts"]'))
    await waitFor(app, sight('button[aria-disabled=false]', 'Accept'))
    const allSent = sight('.recent-decisions:not(:has(.badge:not([data-tone=success])))', 'Sent')
    note(
      'Accept all, from the end of the undo until all are sent',
      (await responseTime(app, press(app, 'a'), allSent)) - UNDO_MS,
    )
  })
}
