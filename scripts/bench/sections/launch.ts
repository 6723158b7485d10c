import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { ROOT } from '../../project.js'
import { oncePerFleet, type Bench } from '../bench'
import type { Fleet } from '../fleet'
import { median, megabytes, repeat } from '../report'
import { queueRow, REVIEW, sight, title, waitFor, type Sight } from '../screen'
import { CountedWindow } from '../window'

type Cost = { launchMs: number; kilobytes: number; cpuPercent: number }

const LAUNCHES = 7
const SETTLE_MS = 4000
const IDLE_MS = 4000

/** Over all of the app's processes. */
const usage = ({ electron }: CountedWindow) =>
  electron.evaluate(({ app }) => {
    const processes = app.getAppMetrics()
    return {
      kilobytes: processes.reduce((sum, { memory }) => sum + memory.workingSetSize, 0),
      cpuSeconds: processes.reduce((sum, { cpu }) => sum + (cpu.cumulativeCPUUsage ?? NaN), 0),
    }
  })

export async function launchTime(app: CountedWindow, sights: Sight[]): Promise<number> {
  await app.launch()
  await app.page.waitForLoadState('domcontentloaded')
  return (await waitFor(app, ...sights)).paintedAt - app.launchedAt
}

async function idleUse(app: CountedWindow): Promise<Omit<Cost, 'launchMs'>> {
  await sleep(SETTLE_MS)
  const before = await usage(app)
  await sleep(IDLE_MS)
  const after = await usage(app)
  return { kilobytes: after.kilobytes, cpuPercent: (100_000 * (after.cpuSeconds - before.cpuSeconds)) / IDLE_MS }
}

/** The console and an empty window take turns, so that both meet the same machine. The last turn is left to idle. */
export const launchCosts = oncePerFleet(async (fleet): Promise<{ ours: Cost; empty: Cost }> => {
  await fleet.firstSync()
  const empty = new CountedWindow({ root: join(ROOT, 'scripts/bench/empty-app') })
  async function turn(app: CountedWindow, sights: Sight[], index: number) {
    const launchMs = await launchTime(app, sights)
    const idle = index === LAUNCHES - 1 ? await idleUse(app) : undefined
    await app.quit()
    return { launchMs, idle }
  }
  const turns = await repeat(LAUNCHES, async (index) => ({
    ours: await turn(fleet.app, [title(fleet.pending), queueRow()], index),
    empty: await turn(empty, [sight('h1')], index),
  })).finally(() => empty.dispose())
  const cost = (side: 'ours' | 'empty'): Cost => ({
    launchMs: median(turns.map((each) => each[side].launchMs)),
    ...turns.at(-1)![side].idle!,
  })
  return { ours: cost('ours'), empty: cost('empty') }
})

/** The rows come from the last close, but a review has to read every pending draft first. */
export async function timeFirstReview({ report }: Bench, fleet: Fleet, size: string): Promise<void> {
  const times = await repeat(3, () =>
    launchTime(fleet.app, [sight(`${REVIEW} .diff-body`)]).finally(() => fleet.app.quit()),
  )
  report.timing("Later launch, until the first draft's diff shows", size, median(times))
}

export async function launch(bench: Bench): Promise<void> {
  const { report } = bench
  const fleet = await bench.year()
  const { ours, empty } = await launchCosts(fleet)
  await timeFirstReview(bench, fleet, `${fleet.pending} pending of ${fleet.label}`)
  report.atMost(
    'Later launches, until the queue shows',
    ours.launchMs,
    empty.launchMs,
    1.5,
    'an empty window; aim for 1.25x',
  )
  report.atMost('Memory when idle', ours.kilobytes, empty.kilobytes, 1.5, 'an empty window', megabytes)
  const cpu = `${ours.cpuPercent.toFixed(1)}% of a core (an empty window: ${empty.cpuPercent.toFixed(1)}%)`
  report.target('CPU when idle', cpu, 'under 1%', ours.cpuPercent < 1)
}
