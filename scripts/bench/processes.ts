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

export async function startRelayProcess(folder: string): Promise<RelayProcess> {
  const child = spawn(process.execPath, [COMMAND, 'relay', '--port', '0', '--data', folder], {
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  const ended = once(child, 'exit')
  for await (const line of createInterface(child.stdout)) {
    const [url] = line.match(/ws:\/\/\S+/) ?? []
    if (url) return { url, stop: () => Promise.all([ended, child.kill()]) }
  }
  throw new Error('The relay did not start.')
}

/** A relay that holds nothing, for the length of the work. */
export async function withNewRelay<T>(work: (url: string) => Promise<T>): Promise<T> {
  const relay = await startRelayProcess(scratchFolder())
  return work(relay.url).finally(relay.stop)
}

/** Runs peer-process.ts on the same Node as the console's. */
export const runPeer = async (...args: string[]): Promise<PeerResult> =>
  JSON.parse(await run(process.execPath, [helperScript('peer-process'), ...args]))
