// With --profile, the spans that matter most are profiled in the engine's thread, and their CPU time is listed by thread.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import type { Profiler } from 'node:inspector'
import { join } from 'node:path'
import type { ConsoleWindow } from '../../test/support/console-window.js'
import { ROOT } from '../project.js'
import { duration } from './report'

const FOLDER = join(ROOT, 'test-results/profiles')

export const profiling = { isOn: false }

/** In ms, from the scheduler's own count, which other programs on the machine hardly change. */
async function cpuByThread({ electron }: ConsoleWindow): Promise<Map<string, number>> {
  const processes = await electron.evaluate(({ app }) => app.getAppMetrics().map(({ pid, type }) => ({ pid, type })))
  const threads = processes.flatMap(({ pid, type }) =>
    readdirSync(`/proc/${pid}/task`).flatMap((id): [string, number][] => {
      const read = (name: string): string => readFileSync(`/proc/${pid}/task/${id}/${name}`, 'utf8').trim()
      try {
        return [[`${type} ${read('comm')} ${id}`, parseInt(read('schedstat')) / 1e6]]
      } catch {
        // It ended while we were listing.
        return []
      }
    }),
  )
  return new Map(threads)
}

const attachToEngine = ({ electron }: ConsoleWindow) =>
  electron.evaluateHandle(async () => {
    const session = new (process.getBuiltinModule('node:inspector').Session)()
    session.connect()
    const sessionId = await new Promise<string>((resolve) => {
      session.on('NodeWorker.attachedToWorker', ({ params }) => {
        if (params.workerInfo.url.endsWith('engine.cjs')) resolve(params.sessionId)
      })
      session.post('NodeWorker.enable', { waitForDebuggerOnStart: false })
    })
    const ask = (method: string): Promise<string> =>
      new Promise((resolve) => {
        session.once('NodeWorker.receivedMessageFromWorker', ({ params }) => resolve(params.message))
        session.post('NodeWorker.sendMessageToWorker', { sessionId, message: JSON.stringify({ id: 1, method }) })
      })
    await ask('Profiler.enable')
    await ask('Profiler.start')
    return { stop: () => ask('Profiler.stop').finally(() => session.disconnect()) }
  })

/** Writes NAME-engine.cpuprofile and NAME-window.cpuprofile, which Chrome's developer tools open. */
export async function profiled<T>(app: ConsoleWindow, name: string, work: () => Promise<T>): Promise<T> {
  if (!profiling.isOn) return work()
  const [engine, window] = [await attachToEngine(app), await app.page.context().newCDPSession(app.page)]
  await window.send('Profiler.enable')
  await window.send('Profiler.start')
  const before = await cpuByThread(app)
  const result = await work()
  const spent = [...(await cpuByThread(app))].map(([thread, ms]) => ({ thread, ms: ms - (before.get(thread) ?? 0) }))
  const busiest = spent.sort((a, b) => b.ms - a.ms).slice(0, 5)
  console.error(`  (CPU for ${name}: ${busiest.map(({ thread, ms }) => `${thread} ${duration(ms)}`).join(', ')})`)

  const stopped = JSON.parse(await engine.evaluate(({ stop }) => stop())) as { result: Profiler.StopReturnType }
  const profiles = { engine: stopped.result.profile, window: (await window.send('Profiler.stop')).profile }
  mkdirSync(FOLDER, { recursive: true })
  for (const [part, profile] of Object.entries(profiles))
    writeFileSync(join(FOLDER, `${name}-${part}.cpuprofile`), JSON.stringify(profile))
  return result
}
