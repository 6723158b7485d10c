import type { Bench } from '../bench'
import type { Fleet } from '../fleet'
import { duration, megabytes } from '../report'
import { launchCosts } from './launch'
import { nextDraftTime } from './review'

/** What "flat" allows for noise. */
const FLAT = 1.2

async function measure({ report }: Bench, fleet: Fleet) {
  const { completeMs, foldingMs } = await fleet.firstSync()
  report.timing("After a first sync, until every agent's settings are worked out", fleet.label, foldingMs)
  const { launchMs, kilobytes } = (await launchCosts(fleet)).ours
  return { completeMs, launchMs, kilobytes, nextMs: await nextDraftTime(fleet) }
}

export async function tenfold(bench: Bench): Promise<void> {
  const one = await measure(bench, await bench.year())
  const ten = await measure(bench, await bench.tenfold())
  const compare = (what: string, key: keyof typeof one, most: number, format = duration): void =>
    bench.report.atMost(`Ten times the history: ${what}`, ten[key], one[key], most, 'the usual history', format)
  compare('launch', 'launchMs', FLAT)
  compare('next draft', 'nextMs', FLAT)
  compare('first sync', 'completeMs', 11)
  compare('idle memory', 'kilobytes', 1.2, megabytes)
}
