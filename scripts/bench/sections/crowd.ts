import { setTimeout as sleep } from 'node:timers/promises'
import { WORD_GAP_MS } from '../../../renderer/decisions/typing'
import type { Bench } from '../bench'
import type { Fleet } from '../fleet'
import { profiled } from '../profile'
import { median, repeat, whole } from '../report'
import { canDecide, click, goTo, press, queueRow, responseTime, REVIEW, sight, title, UNDO, waitFor } from '../screen'
import { selectAll, sendingTime } from '../sending'
import type { CountedWindow } from '../window'
import { launchTime, timeFirstReview } from './launch'
import { liveDraftTimes } from './review'

type Note = (what: string, ms: number) => void

const DRAFTS_EACH = 5
/** Keys that follow each other much faster are taken for typing, and ignored. */
const PAUSE_MS = 700
const PALETTE = '[aria-label="Command palette"]'
const AGENT_ROW = '[role=listbox][aria-label=Agents] [role=option]'

async function timeQueue(app: CountedWindow, fleet: Fleet, note: Note): Promise<void> {
  const heading = `${REVIEW} .title`
  const next = await repeat(10, async () => {
    await sleep(150)
    const shown = (await app.page.locator(heading).first().textContent()) ?? ''
    const literal = shown.replace(/[^\w ]/g, '.')
    return responseTime(app, press(app, 'j'), sight(`${REVIEW}:has(.diff-body) .title`, `^(?!${literal}$)`))
  })
  note('Next draft', median(next))

  await sleep(PAUSE_MS)
  note(`Select all, with the ${WORD_GAP_MS} ms that tell a key from typing`, await selectAll(app))
  await waitFor(app, canDecide('Decline'))
  await sleep(PAUSE_MS)
  await profiled(app, `decline-and-undo-${fleet.pending}`, async () => {
    note('Decline all', await responseTime(app, click(app, 'Decline'), title(0), UNDO))
    await sleep(PAUSE_MS)
    note('Undo that', await responseTime(app, click(app, 'Undo'), title(fleet.pending)))
  })
  await app.page.keyboard.press('Escape')

  await app.button('Search').click()
  await app.field('Search drafts').fill('Agent')
  const noMatch = sight('.queue:not(:has([role=option]))')
  note('Search the queue, a keystroke', await responseTime(app, press(app, 'q'), noMatch))
  await app.field('Search drafts').fill('')
  await app.page.keyboard.press('Escape')
}

async function timePalette(app: CountedWindow, note: Note): Promise<void> {
  const found = (text: string) => sight(`${PALETTE} [role=option]`, text)
  note('Palette: open', await responseTime(app, press(app, 'Control+k'), found('')))
  await app.page.keyboard.type('skills')
  await waitFor(app, found('skills'))
  const keystrokes = await repeat(5, async () => [
    await responseTime(app, press(app, 'q'), sight(PALETTE, 'Nothing matches')),
    await responseTime(app, press(app, 'Backspace'), found('skills')),
  ])
  note('Palette: a keystroke', median(keystrokes.flat()))
  await app.page.keyboard.press('Escape')
}

async function timeAgentsList(app: CountedWindow, note: Note): Promise<void> {
  note('Open Agents', await responseTime(app, goTo(app, 'Agents'), sight(AGENT_ROW)))
  await app.field('Search agents').fill('Agent')
  const noMatch = sight('.split-list', 'No agent matches')
  note('Search the agents, a keystroke', await responseTime(app, press(app, 'q'), noMatch))
  await goTo(app, 'Inbox')()
}

/** Gives the typical time from a live draft to its row. */
async function measure(bench: Bench, fleet: Fleet): Promise<number> {
  const { report } = bench
  const size = `${whole(fleet.pending)} pending from ${whole(fleet.shape.agents)} agents`
  const note: Note = (what, ms) => report.timing(what, size, ms)
  const { queueMs, completeMs } = await fleet.firstSync()
  note('First sync, until the queue is usable', queueMs)
  note('First sync', completeMs)
  note('Later launch, until the queue shows', await launchTime(fleet.app, [title(fleet.pending), queueRow()]))
  await fleet.app.quit()
  await timeFirstReview(bench, fleet, size)

  return fleet.withConsole(async (app) => {
    const live = await profiled(app, `live-${fleet.pending}`, () => liveDraftTimes(fleet, app))
    await timeQueue(app, fleet, note)
    await profiled(app, `palette-${fleet.shape.pending}`, () => timePalette(app, note))
    await timeAgentsList(app, note)
    note('Accept all, until all are sent', await sendingTime(fleet, app, 'Accept'))
    return median(live)
  })
}

/** The same work with a short queue, and with thousands of rows from a thousand agents. */
export async function crowd(bench: Bench): Promise<void> {
  const few = await measure(bench, await bench.backlog(10, DRAFTS_EACH))
  const agents = bench.scaled(1000, 30)
  const many = await measure(bench, await bench.backlog(agents, DRAFTS_EACH))
  bench.report.atMost(
    `A live draft to its row, with ${whole(agents * DRAFTS_EACH)} pending`,
    many,
    few,
    1.5,
    'that with 50',
  )
}
