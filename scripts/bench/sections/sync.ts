import assert from 'node:assert/strict'
import { ConsoleWindow } from '../../../test/support/console-window.js'
import type { Bench } from '../bench'
import { runPeer } from '../processes'
import { duration, median, repeat, times } from '../report'

const SYNCS = 5
const PEERS = ['nostr-tools', 'nostr-tools with WebAssembly', 'rust-nostr']

export async function sync({ report, year, small }: Bench): Promise<void> {
  const fleet = await year()
  let best = Infinity
  for (const peer of PEERS) {
    const { ms, count } = await runPeer(
      'replay',
      peer,
      fleet.relayUrl,
      Buffer.from(fleet.owner.secretKey).toString('hex'),
    )
    assert.equal(count, fleet.pending, `${peer} found the wrong number of pending drafts`)
    report.timing(`Peer: ${peer}`, fleet.label, ms)
    best = Math.min(best, ms)
  }

  const syncs = await repeat(SYNCS, (index) => {
    if (index === 0) return fleet.firstSync()
    const app = new ConsoleWindow()
    return fleet.syncInto(app).finally(() => app.dispose())
  })
  const queueMs = median(syncs.map((each) => each.queueMs))
  const completeMs = median(syncs.map((each) => each.completeMs))
  const longTasks = syncs.flatMap((each) => each.longTasks)
  const compare = (what: string, ms: number, least: number): void =>
    report.target(
      what,
      `${times(best / ms)} (${duration(ms)} against ${duration(best)})`,
      `at least ${least}x the best peer`,
      best / ms >= least,
    )
  compare('First sync, until the queue is usable', queueMs, 10)
  compare('First sync, everything verified and stored', completeMs, 2)
  const tasks = longTasks.length > 0 ? `${longTasks.length}, the longest ${duration(Math.max(...longTasks))}` : 'none'
  report.target("The window's tasks of over 50 ms during that sync", tasks, 'none', longTasks.length === 0)

  const few = await small()
  report.timing('First sync', few.label, (await few.firstSync()).completeMs)
}
