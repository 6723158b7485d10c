// Runs the examples of docs/hosts.md as they are written there.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { ROOT } from '../../scripts/project.js'
import { examplesIn } from '../agent/examples'
import { COMMAND, HOST_NODE, launch, newFolder } from '../cli/command'
import { connectMcp } from './mcp-client'
import { inviteFor, scene, soon } from './scene'

const [setUp, getBack, startProgram, ...untested] = examplesIn('hosts.md', 'sh')
const example = (language) => examplesIn('hosts.md', language)[0]

/** A computer with the command installed and no `BUZZ_*` variable. `claude` prints its arguments. */
async function computer({ hasJoined = true } = {}) {
  const made = await scene()
  await made.signSettings({ displayName: 'Ada', systemPrompt: 'Tend the orchard.' })
  const bin = newFolder()
  writeFileSync(join(bin, 'countersign'), `#!/bin/sh\nexec "${HOST_NODE}" "${COMMAND}" "$@"`, { mode: 0o755 })
  writeFileSync(join(bin, 'claude'), '#!/bin/sh\necho "$@"', { mode: 0o755 })
  const env = { PATH: `${bin}:${process.env.PATH}`, COUNTERSIGN_STATE_DIR: made.env.COUNTERSIGN_STATE_DIR }
  function shell(code, more) {
    const started = launch('sh', ['-ec', code], { env: { ...env, ...more }, cwd: made.folder })
    started.child.stdin.end(inviteFor(made.agent, made.relay))
    return started
  }
  if (hasJoined) expect(await shell('countersign join').exited).toBe(0)
  return { ...made, shell, env }
}

test('two commands put a file under review, and `held` gives an edit back', async () => {
  expect(untested).toEqual([])
  const { shell, write, read, draftOf, accept, copies } = await computer({ hasJoined: false })
  write('AGENTS.md', 'first')
  const watcher = shell(setUp)
  await accept(await draftOf('first'), 'signed')
  await watcher.printed(/written as signed/)
  write('AGENTS.md', 'edit')
  await draftOf('edit')
  expect((await shell(getBack, { ID: copies()[0].id }).finished()).stdout).toContain(copies()[0].id)
  expect([read('AGENTS.md'), read('my-edit.md')]).toEqual(['signed', 'edit'])
})

test('a host is started with the signed prompt, and the JSON registers the tools', async () => {
  const { shell, env } = await computer()
  expect(await shell(startProgram).finished()).toMatchObject({
    code: 0,
    stdout: '--append-system-prompt Tend the orchard.\n',
  })
  const { client, call } = await connectMcp({ ...JSON.parse(example('json')).mcpServers.countersign, env })
  onTestFinished(() => client.close())
  expect(await call('get_settings')).toMatchObject({ display_name: 'Ada' })
})

test('the Python example reads its prompt and gets its verdict', async () => {
  const { shell, write, drafts, decide } = await computer()
  write('agent.py', example('python'))
  const running = shell('countersign run -- python3 agent.py')
  await soon(drafts).toMatchObject([{ systemPrompt: 'Tend the orchard.\nCite your sources.' }])
  await decide(drafts()[0], 'accepted')
  expect((await running.finished()).stdout).toMatch(/^Running with: Tend the orchard\.\n[^]*\nAccepted\n$/)
})

test("the Node example and the service's command line watch a file", async () => {
  const { shell, write, at } = await computer()
  write('AGENTS.md', 'first')
  write('agent.mjs', example('js'))
  mkdirSync(at('node_modules'))
  symlinkSync(ROOT, at('node_modules/countersign'))
  expect((await shell(`"${HOST_NODE}" agent.mjs`).printed(/proposed (.*)\n/))[1]).toBe('orchard/AGENTS.md')
  const [, commandLine] = /^ExecStart=\S*\/(.*)$/m.exec(example('ini'))
  expect((await shell(commandLine).printed(/Watching (\d+)/))[1]).toBe('1')
})
