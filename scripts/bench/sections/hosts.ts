import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { createAgent } from '../../../agent'
import { RelayConnection } from '../../../shared/node/relay/connection'
import { network } from '../../../shared/node/relay/network'
import { signerOf } from '../../../shared/protocol/events/signer'
import { connectMcp } from '../../../test/hosts/mcp-client.js'
import { scratchFolder } from '../../../test/support/desktop.js'
import { newAgent, newOwner } from '../../../test/support/people.js'
import type { Bench } from '../bench'
import { COMMAND, HOST_NODE, run, startRelayProcess } from '../processes'
import { duration, median, percentile, repeat, timed, times, whole, type Report } from '../report'
import { newPrompt } from '../texts'

const RUNS = 21
const IDLE_MS = 30_000

/** A new agent with a signed prompt, and a way for its owner to sign more. */
async function newHost(relay: string) {
  const owner = newOwner()
  const keys = newAgent(owner)
  const stateDir = scratchFolder()
  const agent = createAgent({ relay, secretKey: keys.secretKey, authTag: keys.authTag, stateDir })
  // The relay takes the owner's word about an agent only once that agent has signed in.
  await agent.signed()
  const connection = await RelayConnection.open({ url: relay, signer: signerOf(owner), transport: network })
  let order = 0
  const prepare = (applied: object) => keys.ownChange(applied, { order: ++order } as object)
  await connection.publish(prepare({ agentName: 'Ada', displayName: 'Ada', systemPrompt: newPrompt(4000) }))
  return { agent, connection, prepare, env: { ...agent.variables(), COUNTERSIGN_STATE_DIR: stateDir } }
}
type Host = Awaited<ReturnType<typeof newHost>>

/** On Linux, from the scheduler's own count. */
const cpuMs = (pid: number): number => Number(readFileSync(`/proc/${pid}/schedstat`, 'utf8').split(' ')[0]) / 1e6

const spread = (values: number[]): string => `${duration(median(values))}; slowest ${duration(percentile(values, 1))}`

async function idling(report: Report, pid: number, size: string): Promise<void> {
  await sleep(IDLE_MS / 2)
  const before = cpuMs(pid)
  await sleep(IDLE_MS)
  const share = (cpuMs(pid) - before) / IDLE_MS
  report.target(`\`watch\`, ${size}: CPU when idle`, `${(share * 100).toFixed(2)}%`, 'none', share < 0.001)
}

async function watching(
  report: Report,
  { connection, prepare, env }: Host,
  count: number,
  isIdleTimed: boolean,
): Promise<void> {
  const cwd = join(scratchFolder(), 'bench')
  mkdirSync(join(cwd, '.git'), { recursive: true })
  const files = await repeat(count, async (index) => {
    const file = { path: `skills/${index % 50}/${index}.md`, content: newPrompt(index % 10 ? 2000 : 50_000) }
    await connection.publish(prepare({ ...file, path: `bench/${file.path}` }))
    return file
  })
  const size = `${whole(count)} files`

  async function start() {
    const startedAt = performance.now()
    const child = spawn(HOST_NODE, [COMMAND, 'watch', '--json', 'skills'], {
      cwd,
      env: { ...process.env, ...env },
      stdio: ['ignore', 'pipe', 'inherit'],
    })
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
    async function next(type: string): Promise<void> {
      while (JSON.parse((await lines.next()).value as string).type !== type);
    }
    await next('watching')
    const stop = () => Promise.all([once(child, 'exit'), child.kill()])
    return { pid: child.pid!, next, stop, startMs: performance.now() - startedAt }
  }

  const first = await start()
  await first.stop()
  report.timing('`watch`: first start, writing every file', size, first.startMs)
  const { pid, next, stop, startMs } = await start()
  try {
    report.timing('`watch`: a later start', size, startMs)
    // The first seconds after a start are not idle yet.
    if (isIdleTimed) await idling(report, pid, size)

    const turns = await repeat(RUNS, async (index) => {
      const { path, content } = files[index % count]!
      const edited = `${content}\nOne more rule, number ${index}.`
      writeFileSync(join(cwd, path), edited)
      const held = await timed(() => next('held'))
      assert.equal(readFileSync(join(cwd, path), 'utf8'), content)
      // An owner takes longer than the draft does to arrive.
      await sleep(200)
      await connection.publish(prepare({ path: `bench/${path}`, content: edited }))
      const written = await timed(() => next('written'))
      assert.equal(readFileSync(join(cwd, path), 'utf8'), edited)
      await sleep(200)
      return { held, written }
    })
    const [held, written] = [turns.map((turn) => turn.held), turns.map((turn) => turn.written)]
    report.target(`\`watch\`, ${size}: an edit is held`, spread(held), 'under 300 ms', median(held) < 300)
    const what = `\`watch\`, ${size}: an acceptance is written, from the relay's OK`
    report.target(what, spread(written), 'under 100 ms', median(written) < 100)
  } finally {
    await stop()
  }
}

async function starting(report: Report, { env }: Host): Promise<void> {
  async function untilProgramStarts(): Promise<number> {
    const startedAt = performance.now()
    const child = spawn(HOST_NODE, [COMMAND, 'run', '--', 'echo'], { env: { ...process.env, ...env } })
    const [ended, printedAt] = [once(child, 'exit'), once(child.stdout, 'data').then(() => performance.now())]
    assert.equal((await ended)[0], 0)
    return (await printedAt) - startedAt
  }
  const turns = await repeat(RUNS, async () => ({
    config: await timed(() => run(HOST_NODE, [COMMAND, 'agents', 'config'], env)),
    ours: await untilProgramStarts(),
  }))
  const [ours, config] = [median(turns.map((turn) => turn.ours)), median(turns.map((turn) => turn.config))]
  const measured = `${times(ours / config)} (${duration(ours)}, against ${duration(config)})`
  report.target('`run`, before the program starts', measured, 'at most 1.3x `agents config`', ours / config <= 1.3)
}

async function calling(report: Report, { agent, env }: Host): Promise<void> {
  const startedAt = performance.now()
  const { client, call } = await connectMcp({ command: HOST_NODE, args: [COMMAND, 'mcp'], env })
  report.timing('`mcp`: start and handshake', 'one agent', performance.now() - startedAt)
  try {
    const roundTrip = median(await repeat(RUNS, () => timed(() => agent.signed())))
    const ids: string[] = []
    const calls: Record<string, (index: number) => object> = {
      get_settings: () => ({}),
      propose_change: (index) => ({ system_prompt: `${newPrompt(19_000)} ${index}`, why: 'To be timed' }),
      wait_for_verdict: (index) => ({ request_id: ids[index], timeout_seconds: 0 }),
      list_drafts: () => ({}),
      withdraw: (index) => ({ request_id: ids[index] }),
    }
    for (const [name, argumentsFor] of Object.entries(calls)) {
      const took = await repeat(RUNS, (index) => {
        const args = argumentsFor(index)
        return timed(async () => {
          const answer = (await call(name, args)) as { error?: string; request_id: string }
          assert.equal(answer.error, undefined)
          if (name === 'propose_change') ids.push(answer.request_id)
        })
      })
      const measured = `${duration(median(took))}, with a round trip of ${duration(roundTrip)}`
      report.target(`MCP: \`${name}\``, measured, 'under 50 ms plus the round trip', median(took) < 50 + roundTrip)
    }
  } finally {
    await client.close()
  }
}

export async function hosts({ report, scaled }: Bench): Promise<void> {
  const relay = await startRelayProcess(scratchFolder())
  const withHost = async (work: (host: Host) => Promise<void>): Promise<void> => {
    const host = await newHost(relay.url)
    await work(host).finally(() => host.connection.close())
  }
  try {
    for (const count of [500, 5000])
      await withHost((host) => watching(report, host, scaled(count, RUNS), count === 500))
    await withHost((host) => starting(report, host))
    await withHost((host) => calling(report, host))
  } finally {
    await relay.stop()
  }
}
