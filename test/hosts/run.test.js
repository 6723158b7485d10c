import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { markOf } from '../../agent/files/processes'
import { runProgram } from '../../agent/run/index'
import { hashOf } from '../../shared/protocol/settings/fold'
import { HOST_NODE } from '../cli/command'
import { scene, SIGNED, soon } from './scene'

const PROMPT = 'Tend the "orchard".\n$(never run)'
const shell = (script, ...flags) => ['run', ...flags, '--', 'sh', '-c', script]
const PRINT_VARIABLES = ['--', HOST_NODE, '-p', 'JSON.stringify(process.env)']

async function signedScene() {
  const made = await scene()
  await made.signSettings({ displayName: 'Ada', systemPrompt: PROMPT, model: 'large', respondTo: 'anyone' })
  return made
}

test('the program gets the signed settings, and no unsigned value under their names', async () => {
  const { command } = await signedScene()
  const inherited = { COUNTERSIGN_PROVIDER: 'unsigned', BUZZ_ACP_MODEL: 'small', BUZZ_ACP_SYSTEM_PROMPT_FILE: 'old.md' }
  const variables = JSON.parse((await command(['run', ...PRINT_VARIABLES], inherited).finished()).stdout)
  for (const prefix of ['COUNTERSIGN', 'BUZZ_ACP'])
    expect(
      ['DISPLAY_NAME', 'SYSTEM_PROMPT', 'MODEL', 'RESPOND_TO'].map((name) => variables[`${prefix}_${name}`]),
    ).toEqual(['Ada', PROMPT, 'large', 'anyone'])
  expect(variables).not.toHaveProperty('COUNTERSIGN_PROVIDER')
  expect(variables).not.toHaveProperty('BUZZ_ACP_SYSTEM_PROMPT_FILE')
  expect(existsSync(variables.COUNTERSIGN_SYSTEM_PROMPT_FILE)).toBe(false)
})

test('the key reaches the program only when that is asked for', async () => {
  const { command, env } = await signedScene()
  const printed = async (...flags) => {
    const args = ['--private-key', env.BUZZ_PRIVATE_KEY, 'run', ...flags, ...PRINT_VARIABLES]
    return (await command(args, { BUZZ_PRIVATE_KEY: undefined }).finished()).stdout
  }
  const secret = new RegExp(`nsec1|${env.BUZZ_PRIVATE_KEY}`)
  expect(await printed()).toContain('COUNTERSIGN_MODEL')
  expect(await printed()).not.toMatch(secret)
  expect(JSON.parse(await printed('--pass-key')).BUZZ_PRIVATE_KEY).toMatch(secret)
})

test('input, output, arguments, signals and the exit code pass through', async () => {
  const { command } = await signedScene()
  const script = 'cat - "$COUNTERSIGN_SYSTEM_PROMPT_FILE"; printf "|%s" "$@"; exit 9'
  const piped = command([...shell(script), 'sh', '--relay', '--', '--help'])
  piped.child.stdin.end('typed|')
  expect(await piped.finished()).toEqual({ code: 9, stdout: `typed|${PROMPT}|--relay|--|--help`, stderr: '' })

  const waiting = command(shell('trap "echo hung up" HUP; echo ready; while :; do sleep 0.05; done'))
  await waiting.printed(/ready/)
  waiting.child.kill('SIGHUP')
  await waiting.printed(/hung up/)
  waiting.child.kill('SIGTERM')
  expect(await waiting.exited).toBe(143)
  expect(await command(['run', '--', 'no-such-program']).finished()).toMatchObject({
    code: 127,
    stderr: 'no-such-program was not found.\n',
  })
})

test("a program's flag is never taken for ours", async () => {
  const { command } = await signedScene()
  const refused = { code: 1, stdout: '', stderr: expect.stringContaining('Put -- before the program') }
  expect(await command(['run', 'echo', '--quiet']).finished()).toMatchObject(refused)
  const complaint = async (...args) => (await command(['run', ...args]).finished()).stderr
  expect(await complaint('echo', '--resume')).toContain('put -- before the program')
  expect(await complaint('--watch', '--', 'echo')).toContain('--watch needs a path')
  expect(await command(['run', '--', 'echo', '--quiet']).finished()).toMatchObject({ code: 0, stdout: '--quiet\n' })
})

test('with no relay it starts from the journal and says so, and with no journal it starts nothing', async () => {
  const { command, relay } = await signedScene()
  const run = () => command(shell('echo $COUNTERSIGN_MODEL')).finished()
  await relay.stop()
  expect(await run()).toMatchObject({ code: 2, stdout: '' })
  await relay.start()
  await run()
  await relay.stop()
  expect(await run()).toMatchObject({
    code: 0,
    stdout: 'large\n',
    stderr: expect.stringContaining('when the relay last answered'),
  })
})

test('a new agent starts once its first settings arrive', async () => {
  const { sdk, signSettings } = await scene()
  const onNotice = () => signSettings({ model: '7' })
  expect(await runProgram(sdk(), { command: 'sh', args: ['-c', 'exit $COUNTERSIGN_MODEL'], onNotice })).toBe(7)
})

test('files are as signed before the start, and a signed change restarts the program when asked', async () => {
  const { command, write, signFile, signSettings, draftOf, accept } = await signedScene()
  await signFile('AGENTS.md', SIGNED)
  write('AGENTS.md', 'Edited.\n')
  const running = command(
    shell('echo $COUNTERSIGN_MODEL $(cat AGENTS.md); sleep 600', '--restart', '--watch', 'AGENTS.md'),
  )
  await running.printed(/\n/)
  await signSettings({ model: 'small' })
  await running.printed(/small.*\n/)
  await accept(await draftOf('Edited.\n'))
  await running.printed(/Edited.*\n/)
  expect(running.output()).toBe('large Be brief.\nsmall Be brief.\nsmall Edited.\n')
})

test('without a restart, the prompt file follows what is signed', async () => {
  const { command, signSettings } = await signedScene()
  const running = command(
    shell('echo ready; until grep -q Prune "$COUNTERSIGN_SYSTEM_PROMPT_FILE"; do sleep 0.05; done'),
  )
  await running.printed(/ready/)
  await signSettings({ systemPrompt: 'Prune.' })
  expect(await running.finished()).toMatchObject({ code: 0, stderr: expect.stringContaining('at its next start') })
})

test('a program that still has the old settings is not reported as having read the new ones', async () => {
  const { command, signSettings, relay, agent, drafts, sdk } = await signedScene()
  const lastRead = () => relay.stored(30078).map((report) => agent.open(report).last?.id)[0]
  const running = command(
    shell('echo ready; until grep -q Prune "$COUNTERSIGN_SYSTEM_PROMPT_FILE"; do sleep 0.05; done'),
  )
  await running.printed(/ready/)
  await signSettings({ systemPrompt: 'Prune.' })
  await running.finished()
  const [startedWith, signedSince] = relay.stored(44301).map(({ tags }) => tags.find(([name]) => name === 'e')[1])
  expect(lastRead()).toBe(startedWith)
  await sdk().propose({ systemPrompt: `${PROMPT} And more.` })
  expect(drafts()[0].base).toEqual({ systemPrompt: hashOf(PROMPT) })

  await command(shell('true')).finished()
  expect(lastRead()).toBe(signedSince)
})

test('a revocation stops the program and what it started, and nothing starts again, even offline', async () => {
  const { command, revoke, relay } = await signedScene()
  const running = command(shell('sleep 600 & echo $!; wait', '--restart'))
  const [pid] = await running.printed(/\d+(?=\n)/)
  await revoke()
  expect(await running.finished()).toMatchObject({ code: 3, stderr: expect.stringContaining('revoked') })
  await soon(() => markOf(Number(pid))).toBeUndefined()
  await relay.stop()
  expect(await command(shell('echo started')).finished()).toMatchObject({ code: 3, stdout: '' })
})
