import { setTimeout as sleep } from 'node:timers/promises'
import { FIELD_LIMITS } from '../../../shared/protocol/drafts/fields'
import { nowSeconds } from '../../../shared/protocol/base/time'
import type { ConsoleWindow } from '../../../test/support/console-window.js'
import { connect } from '../../samples/author'
import { oncePerFleet, type Bench } from '../bench'
import type { Fleet } from '../fleet'
import { profiled } from '../profile'
import { duration, median, percentile, repeat } from '../report'
import {
  canDecide,
  click,
  press,
  queueRow,
  responseTime,
  REVIEW,
  sight,
  title,
  UNDO,
  waitFor,
  watchFor,
  type Sight,
} from '../screen'
import { chinesePrompt, newPrompt, revised } from '../texts'

const DRAFTS = 40
const REWRITES = 5
/** A fast reader's pace, which leaves the window time to finish drawing what is out of view. */
const BETWEEN_KEYS_MS = 150

type Texts = { first(length: number): string; change(prompt: string): string }

const rewritten = (first: Texts['first']): Texts => ({ first, change: ({ length }) => first(length) })
const REWRITTEN = {
  English: rewritten(newPrompt),
  Unbroken: rewritten((length) => newPrompt(length).replaceAll('\n', ' ')),
  Chinese: rewritten(chinesePrompt),
}

/**
 * Sends drafts that each change the longest prompt allowed, and times J from one to the next. Both prompts begin
 * with their agent's name, so the first row of the diff tells whose it is.
 */
async function walk(fleet: Fleet, app: ConsoleWindow, kind: string, count: number, { first, change }: Texts) {
  const nameOf = (index: number): string => `${kind}${String(index).padStart(3, '0')}`
  const owner = await connect(fleet.relayUrl, fleet.owner)
  // The queue goes by the second, and these drafts must come first in it.
  await sleep(1000)
  for (let index = 0; index <= count; index++) {
    const { author, connection } = await fleet.join(nameOf(index))
    const prompt = first(FIELD_LIMITS.systemPrompt - 20)
    const created = author.create(`${nameOf(index)} old\n${prompt}`, nowSeconds() - 600)
    await connection.publish(created.event)
    await owner.publish(author.answer(created, 'accepted'))
    await connection.publish(author.update(`${nameOf(index)} new\n${change(prompt)}`).event)
    connection.close()
  }
  owner.close()
  await app.settled((fleet.pending += count + 1))

  async function diffAt(position: number): Promise<Sight> {
    const row = await app.page.locator(`[role=option][aria-posinset="${position}"]`).innerText()
    return sight(`${REVIEW} .diff-body`, new RegExp(`${kind}\\d+`).exec(row)![0])
  }
  await app.page.getByRole('listbox', { name: 'Pending drafts' }).press('Home')
  await waitFor(app, await diffAt(1))
  return profiled(app, `next-${kind}-${fleet.shape.drafts}`, () =>
    repeat(count, async (index) => {
      const next = await diffAt(index + 2)
      await sleep(BETWEEN_KEYS_MS)
      return responseTime(app, press(app, 'j'), next)
    }),
  )
}

/** At the 95th percentile. */
export const nextDraftTime = oncePerFleet((fleet) =>
  fleet.withConsole(async (app) =>
    percentile(
      await walk(fleet, app, 'Edited', DRAFTS, { first: newPrompt, change: (prompt) => revised(prompt, 30) }),
      0.95,
    ),
  ),
)

/** From the relay's OK to the draft's row. Each comes from an agent that is new. */
export function liveDraftTimes(fleet: Fleet, app: ConsoleWindow): Promise<number[]> {
  return repeat(20, async (index) => {
    const name = `Live ${index + 10}`
    const { author, connection } = await fleet.join(name)
    await sleep(BETWEEN_KEYS_MS)
    const { event } = author.create(newPrompt(2000))
    const seen = await watchFor(app, queueRow(name))
    await connection.publish(event)
    const acceptedAt = Date.now()
    const { paintedAt } = await seen()
    fleet.pending++
    connection.close()
    return paintedAt - acceptedAt
  })
}

/** Declines the open draft and takes it back, which leaves the queue as it was. */
async function declineTime(fleet: Fleet, app: ConsoleWindow): Promise<number> {
  const waits = await repeat(5, async () => {
    await waitFor(app, canDecide('Decline'))
    const wait = await responseTime(app, click(app, 'Decline'), UNDO, title(fleet.pending - 1))
    await sleep(500)
    await responseTime(app, click(app, 'Undo'), title(fleet.pending))
    await sleep(1000)
    return wait
  })
  return median(waits)
}

export async function review({ report, year }: Bench): Promise<void> {
  const fleet = await year()
  const next = await nextDraftTime(fleet)
  report.target('Next draft, with a 20,000-character diff', `${duration(next)} at p95`, 'under 50 ms', next < 50)

  await fleet.withConsole(async (app) => {
    const live = percentile(await liveDraftTimes(fleet, app), 0.95)
    report.target("Live draft, from the relay's OK to its row", `${duration(live)} at p95`, 'under 100 ms', live < 100)
    await app.openDraft('Live 29')
    report.timing('Decline, until it is saved and Undo shows', fleet.label, await declineTime(fleet, app))
  })
  await fleet.withConsole(async (app) => {
    for (const [kind, texts] of Object.entries(REWRITTEN)) {
      const waits = await walk(fleet, app, kind, REWRITES, texts)
      report.timing('Next draft, wholly rewritten', `20,000 characters, ${kind}`, median(waits))
    }
  })
}
