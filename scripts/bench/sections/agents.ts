import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Draft } from '../../../agent'
import { FIELD_LIMITS } from '../../../shared/protocol/drafts/fields'
import { scratchFolder } from '../../../test/support/desktop.js'
import { CHANNEL_ID } from '../../samples/author'
import type { Bench } from '../bench'
import { HOST_NODE, run } from '../processes'
import { duration, median, medianTime, repeat, timed, times } from '../report'
import { seatOf } from '../seat'
import { newPrompt } from '../texts'

const RUNS = 5

export async function cli({ report, small, year }: Bench): Promise<void> {
  const large = await year()
  for (const fleet of [await small(), large]) {
    const { keys, firstRequestId, size, agent, command, decline } = seatOf(fleet, 0)
    const note = async (what: string, work: (index: number) => unknown): Promise<void> =>
      report.timing(`\`countersign agents\`: ${what}`, size, await medianTime(RUNS, work))

    const sent: string[] = []
    const update = ['draft-update', '--channel', CHANNEL_ID, '--agent-name', keys.name, '--system-prompt']
    await note('draft-update', async () =>
      sent.push(JSON.parse(await command(['agents', ...update, newPrompt(2000)])).request_id),
    )
    for (const requestId of sent) await decline(await agent.status(requestId))
    await note('drafts list', () => command(['agents', 'drafts', 'list']))
    await note('config', () => command(['agents', 'config']))
    await note('drafts status, oldest draft, no journal', () =>
      command(['agents', 'drafts', 'status', '--request-id', firstRequestId], scratchFolder()),
    )
    if (fleet !== large) continue

    const status = ['agents', 'drafts', 'status', '--request-id', sent[0]!]
    const turns = await repeat(15, async () => ({
      ours: await timed(async () => assert.equal(JSON.parse(await command(status)).status, 'resolved')),
      node: await timed(() => run(HOST_NODE, ['-e', '0'])),
      trips: await timed(() => agent.status(sent[0]!)),
    }))
    const typical = (key: 'ours' | 'node' | 'trips'): number => median(turns.map((turn) => turn[key]))
    const ratio = (typical('ours') - typical('trips')) / typical('node')
    report.target(
      '`countersign agents drafts status`, as a whole process',
      `${times(ratio)} (${duration(typical('ours'))}, less ${duration(typical('trips'))} of round trips, against ${duration(typical('node'))})`,
      'under 3x `node -e 0`',
      ratio < 3,
    )
  }
}

export async function sdk({ report, small, year }: Bench): Promise<void> {
  for (const fleet of [await small(), await year()]) {
    const { keys, size, agent, newcomer, decline } = seatOf(fleet, 1)
    report.timing('SDK: configuration, no journal', size, await medianTime(RUNS, () => newcomer().configuration()))
    report.timing('SDK: list every draft, no journal', size, await medianTime(RUNS, () => newcomer().listDrafts()))

    const drafts: Draft[] = []
    const systemPrompt = newPrompt(FIELD_LIMITS.systemPrompt - 10)
    const propose = async (index: number) =>
      drafts.push(await agent.proposeUpdate({ agentName: keys.name, systemPrompt: `${systemPrompt} ${index}` }))
    report.timing('SDK: propose a 20,000-character prompt', size, await medianTime(RUNS, propose))

    const waits = await repeat(RUNS, async (index) => {
      const verdict = agent.waitForVerdict(drafts[index]!)
      // Long enough for it to be listening.
      await sleep(300)
      return timed(() => Promise.all([decline(drafts[index]!), verdict]))
    })
    report.timing('SDK: from signing an answer to its verdict', size, median(waits))
  }
}
