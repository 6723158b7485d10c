import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { promisify } from 'node:util'
import { scratchFolder } from '../../test/support/desktop.js'
import { ROOT } from '../project.js'
import type { PeerResult } from './peer-process'

export const COMMAND = join(ROOT, 'dist/cli/main.cjs')
/** The Node that ran npm, which is what an agent would start the command with. Ours is Electron's. */
export const HOST_NODE = process.env.COUNTERSIGN_TEST_NODE ?? 'node'

export const helperScript = (name: string): string => join(ROOT, `dist/bench-${name}.js`)

/** Resolves with standard output, and rejects unless the exit code is 0. */
export async function run(program: string, args: string[], env: NodeJS.ProcessEnv = {}, input = ''): Promise<string> {
  const options = { env: { ...process.env, ...env }, maxBuffer: 2 ** 30 }
  const running = promisify(execFile)(program, args, options)
  if (input) running.child.stdin?.end(input)
  return (await running).stdout
}

export type RelayProcess = { url: string; stop(): Promise<unknown> }

/** For a program that prints its address. It ends with this process at the latest. */
export async function startServer(
  program: string,
  args: string[],
  errors: 'ignore' | 'inherit',
): Promise<RelayProcess> {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', errors] })
  const kill = (): boolean => child.kill()
  process.on('exit', kill)
  const ended = once(child, 'exit').finally(() => process.off('exit', kill))
  for await (const line of createInterface(child.stdout)) {
    const [url] = line.match(/ws:\/\/\S+/) ?? []
    if (url) return { url, stop: () => Promise.all([ended, kill()]) }
  }
  throw new Error(`${args[0]} did not start its relay.`)
}

export const startRelayProcess = (folder: string): Promise<RelayProcess> =>
  startServer(process.execPath, [COMMAND, 'relay', '--port', '0', '--data', folder], 'ignore')

/** A relay that holds nothing, for the length of the work. */
export async function withNewRelay<T>(work: (url: string) => Promise<T>): Promise<T> {
  const relay = await startRelayProcess(scratchFolder())
  return work(relay.url).finally(relay.stop)
}

/** Runs peer-process.ts on the same Node as the console's. */
export const runPeer = async (...args: string[]): Promise<PeerResult> =>
  JSON.parse(await run(process.execPath, [helperScript('peer-process'), ...args]))
