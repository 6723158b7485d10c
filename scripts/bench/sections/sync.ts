import assert from 'node:assert/strict'
import type { Bench } from '../bench'
import type { Fleet } from '../fleet'
import { runPeer } from '../processes'
import { against, duration, median, repeat, times } from '../report'

const TURNS = 3
const PEERS = ['nostr-tools', 'nostr-tools with WebAssembly', 'rust-nostr']

async function replayTime({ relayUrl, owner, pending }: Fleet, peer: string): Promise<number> {
  const { ms, count } = await runPeer('replay', peer, relayUrl, Buffer.from(owner.secretKey).toString('hex'))
  assert.equal(count, pending, `${peer} found the wrong number of pending drafts`)
  return ms
}

/** Every peer runs once. Then the best of them takes turns with the console. */
export async function sync({ report, year, small }: Bench): Promise<void> {
  const fleet = await year()
  const peers = await repeat(PEERS.length, async (i) => ({ name: PEERS[i]!, ms: await replayTime(fleet, PEERS[i]!) }))
  for (const { name, ms } of peers) report.timing(`Peer: ${name}`, fleet.label, ms)
  const best = peers.toSorted((a, b) => a.ms - b.ms)[0]!

  const turns = await repeat(TURNS, async (index) => ({
    peerMs: index === 0 ? best.ms : await replayTime(fleet, best.name),
    ...(await (index === 0 ? fleet.firstSync() : fleet.anotherSync())),
  }))
  const typical = (key: 'peerMs' | 'queueMs' | 'completeMs'): number => median(turns.map((turn) => turn[key]))
  const [peerMs, queueMs, completeMs] = [typical('peerMs'), typical('queueMs'), typical('completeMs')]
  const worst = Math.min(...turns.map((turn) => turn.peerMs / turn.completeMs))
  report.target(
    'First sync, everything verified and stored',
    `${against(peerMs / completeMs, completeMs, peerMs)}; ${times(worst)} in the worst of ${TURNS} runs`,
    'at least 2x the best peer in every run; aim for 2.5x',
    worst >= 2,
  )
  report.target(
    'First sync, until the queue is usable, with only the pending drafts checked',
    against(peerMs / queueMs, queueMs, peerMs),
    'at least 6x the best peer, which checks everything',
    peerMs / queueMs >= 6,
  )
  const longTasks = turns.flatMap((turn) => turn.longTasks)
  const tasks = longTasks.length > 0 ? `${longTasks.length}, the longest ${duration(Math.max(...longTasks))}` : 'none'
  report.target("The window's tasks of over 50 ms during those syncs", tasks, 'none', longTasks.length === 0)

  const few = await small()
  report.timing('First sync', few.label, (await few.firstSync()).completeMs)
}
