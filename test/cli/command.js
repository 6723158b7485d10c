// Runs the built `countersign` command on the host's own Node, as a user would.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import { ROOT } from '../../scripts/project.js'

export const HOST_NODE = process.env.COUNTERSIGN_TEST_NODE ?? process.execPath
export const COMMAND = join(ROOT, 'dist/cli/main.cjs')

export function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

export const variablesOf = (who, relayUrl) => ({
  BUZZ_RELAY_URL: relayUrl,
  BUZZ_PRIVATE_KEY: Buffer.from(who.secretKey).toString('hex'),
  BUZZ_AUTH_TAG: who.authTag ? JSON.stringify(who.authTag) : '',
  COUNTERSIGN_STATE_DIR: newFolder(),
})

/** For an agent that joins by invite, whatever the shell that runs the tests has set. */
export const withoutVariables = () => ({
  BUZZ_RELAY_URL: '',
  BUZZ_PRIVATE_KEY: '',
  BUZZ_AUTH_TAG: '',
  COUNTERSIGN_AGENT: '',
  COUNTERSIGN_STATE_DIR: newFolder(),
})

/** Starts a program in a process group of its own, which ends with the test. `output()` is what it has printed. */
export function launch(program, args, { env, cwd } = {}) {
  const child = spawn(program, args, { env: { ...process.env, ...env }, cwd, detached: true })
  const exited = once(child, 'exit').then(([code]) => code)
  let output = ''
  child.stdout.setEncoding('utf8').on('data', (part) => (output += part))
  child.stdin.on('error', () => undefined)
  const stderr = text(child.stderr)
  const signalGroup = (signal) =>
    child.exitCode === null && child.signalCode === null && process.kill(-child.pid, signal)
  onTestFinished(async () => void (signalGroup('SIGKILL'), await exited))
  const closed = once(child, 'close')
  const finished = async () => ({ code: (await closed)[0], stdout: output, stderr: await stderr })
  async function printed(pattern) {
    while (!pattern.test(output))
      if (await Promise.race([once(child.stdout, 'data').then(() => false), closed]))
        if (!pattern.test(output)) throw new Error(`It ended without printing ${pattern}: ${output}${await stderr}`)
    return pattern.exec(output)
  }
  return { child, exited, finished, printed, signalGroup, output: () => output }
}

export function countersign(args, env, input = '') {
  const { child, finished } = launch(HOST_NODE, [COMMAND, ...args], { env })
  child.stdin.end(input)
  return finished()
}

export async function launchRelay(folder, ...flags) {
  const relay = launch(HOST_NODE, [COMMAND, 'relay', '--port', '0', '--data', folder, ...flags])
  const [url] = await relay.printed(/ws:\/\/127\.0\.0\.1:\d+(?=\s)/)
  return { ...relay, url }
}
