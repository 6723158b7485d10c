import type { Bench } from '../bench'
import type { Fleet } from '../fleet'
import { duration, megabytes, times } from '../report'
import { launchCosts } from './launch'
import { nextDraftTime } from './review'

/** What "flat" allows for noise. */
const FLAT = 1.2

async function measure(fleet: Fleet) {
  const { completeMs } = await fleet.firstSync()
  const { launchMs, kilobytes } = (await launchCosts(fleet)).ours
  return { completeMs, launchMs, kilobytes, nextMs: await nextDraftTime(fleet) }
}

export async function tenfold(bench: Bench): Promise<void> {
  const one = await measure(await bench.year())
  const ten = await measure(await bench.tenfold())
  function compare(what: string, key: keyof typeof one, most: number, format = duration): void {
    const ratio = ten[key] / one[key]
    const measured = `${times(ratio)} (${format(ten[key])} against ${format(one[key])})`
    bench.report.target(`Ten times the history: ${what}`, measured, `at most ${most}x`, ratio <= most)
  }
  compare('launch', 'launchMs', FLAT)
  compare('next draft', 'nextMs', FLAT)
  compare('first sync', 'completeMs', 11)
  compare('idle memory', 'kilobytes', 1.2, megabytes)
}
