import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { npubOf } from '../../shared/protocol/events/keys'
import { ADA, eventually, inviteFor, model, reportIn, revocationOf } from '../agent/scene'
import { newAgent, newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'
import { COMMAND, countersign, HOST_NODE, launch, newFolder, variablesOf, withoutVariables } from './command'

/** A computer with no variables but its state folder, and an owner who has signed a name and a prompt for Ada. */
async function computer() {
  const [relay, owner, env] = [await startTestRelay(), newOwner(), withoutVariables()]
  function invited(name = 'Ada') {
    const agent = newAgent(owner)
    relay.seed(agent.ownChange({ ...ADA, displayName: name }, { order: 1 }))
    return { agent, invite: inviteFor(agent, relay.url, name) }
  }
  const run = (args, input, changes) => countersign(args, { ...env, ...changes }, input)
  const files = () =>
    readdirSync(env.COUNTERSIGN_STATE_DIR, { recursive: true }).map((name) => join(env.COUNTERSIGN_STATE_DIR, name))
  const nameOf = async (flags = [], changes = {}) =>
    (await run(['agents', 'config', '--field', 'display_name', ...flags], '', changes)).stdout
  return { relay, owner, env, invited, run, files, nameOf }
}

async function joined() {
  const world = await computer()
  const { agent, invite } = world.invited()
  expect((await world.run(['join'], invite)).code).toBe(0)
  async function decide(verdict, more) {
    const draft = await eventually(() => {
      const last = world.relay.stored(44300).at(-1)
      expect(world.relay.stored(44301).flatMap(({ tags }) => tags.at(-1))).not.toContain(last.id)
      return last
    })
    await world.relay.publish(agent.owner, agent.answer(draft, verdict, more))
  }
  return { ...world, agent, invite, decide }
}

const failed = (code, cause) => ({ code, stdout: '', stderr: expect.stringMatching(cause) })

test('one paste joins, says whose agent this is, tells the owner, and keeps every file private', async () => {
  const { relay, owner, invited, run, files, nameOf } = await computer()
  const { agent, invite } = invited()
  const { code, stdout, stderr } = await run(['join'], `  "${invite.toUpperCase().replace(/.{70}/g, '$&\r\n')}"\r\n`)
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' })
  expect(stdout).toContain(`Joined as "Ada", an agent of ${npubOf(owner.pubkey)}, on ${relay.url}.\nSigned name: Ada\n`)
  expect(reportIn(relay.stored(), agent).last.order).toBe(1)
  expect(await nameOf()).toBe('Ada\n')
  expect(files().filter((path) => statSync(path).mode & 0o077)).toEqual([])
})

// util-linux's `script` gives the command a terminal.
test.runIf(process.platform === 'linux')('a terminal is asked for the invite, and does not show it', async () => {
  const { env, invited, nameOf } = await computer()
  const { invite } = invited()
  const terminal = launch('script', ['-qec', `'${HOST_NODE}' '${COMMAND}' join`, '/dev/null'], { env })
  await terminal.printed(/Paste the invite/)
  terminal.child.stdin.write(`${invite.slice(0, 80)}\r${invite.slice(80)}\r`)
  expect(await terminal.finished()).toMatchObject({
    code: 0,
    stdout: expect.not.stringContaining(invite.slice(20, 40)),
  })
  expect(await nameOf()).toBe('Ada\n')
})

test('a bad invite, an argument, a revoked key and a relay that is down are named, and store nothing', async () => {
  const { relay, owner, invited, run, files } = await computer()
  const [{ invite }, revoked] = [invited(), invited('Bo')]
  relay.own(revoked.agent)
  await relay.publish(owner, revocationOf(revoked.agent))
  const outcomes = [
    [await run(['join'], invite.slice(0, -9)), failed(1, /cut short or altered/)],
    [await run(['join'], ''), failed(1, /No invite was given/)],
    [await run(['join', invite]), failed(1, /join takes no arguments/)],
    [await run([invite]), failed(1, /hidden/)],
    [await run(['join'], revoked.invite), failed(3, /revoked/)],
    [await relay.stop().then(() => run(['join'], invite)), failed(2, /Nothing is listening.*--relay/)],
    [await run(['status']), failed(3, /countersign join/)],
  ]
  for (const [outcome, expected] of outcomes) {
    expect(outcome).toEqual(expected)
    expect(outcome.stderr).not.toContain(invite.slice(12, 40))
  }
  expect([files(), relay.stored(30078).length]).toEqual([[], 1])
})

test('a second join replaces nothing unless told to, and several agents are chosen by name', async () => {
  const { invite, invited, run, nameOf } = await joined()
  const [bo, cy] = [invited('Bo').invite, invited('Cy').invite]
  expect(await run(['join'], invite)).toEqual(failed(1, /already joined here, as "Ada"/))
  for (const flags of [[], ['--agent', 'ADA']])
    expect(await run(['join', ...flags], bo)).toEqual(failed(1, /already joined here: "Ada".*--agent.*--replace/))
  expect(await nameOf()).toBe('Ada\n')

  expect((await run(['join', '--agent', '../second'], bo)).stderr).toContain('each command must now name one')
  expect(await run(['agents', 'config'])).toEqual(failed(1, /Several agents.*COUNTERSIGN_AGENT/))
  expect(await run(['status', '--agent', 'nobody'])).toEqual(failed(1, /No agent named "nobody"/))
  expect((await run(['join', '--agent', 'ada', '--replace'], cy)).code).toBe(0)
  expect(await nameOf(['--agent', ' Ada '])).toBe('Cy\n')
  expect(await nameOf([], { COUNTERSIGN_AGENT: '../second' })).toBe('Bo\n')
})

test("Buzz's variables win over an invite, and one agent's key never goes with another's tag", async () => {
  const { relay, invited, run, nameOf } = await joined()
  const { COUNTERSIGN_STATE_DIR: _, ...bo } = variablesOf(invited('Bo').agent, relay.url)
  expect(await nameOf([], bo)).toBe('Bo\n')
  expect(await run(['agents', 'config'], '', { ...bo, BUZZ_AUTH_TAG: '' })).toEqual(failed(3, /require BUZZ_AUTH_TAG/))
  expect(await run(['agents', 'config'], '', { BUZZ_AUTH_TAG: bo.BUZZ_AUTH_TAG })).toEqual(failed(3, /Unset it/))
  const other = await startTestRelay()
  expect((await run(['status'], '', { BUZZ_RELAY_URL: other.url })).stdout).toContain(`${other.url}, connected`)
})

test('propose prints the verdict in plain lines, and its exit code is the verdict', async () => {
  const { relay, agent, run, decide } = await joined()
  const file = join(newFolder(), 'prompt.md')
  const propose = (text) => (
    writeFileSync(file, text),
    run(['propose', '--prompt-file', file, '--why', 'Pears', '--wait'])
  )
  expect(await propose(`${ADA.systemPrompt}\r\n`)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('already'),
  })
  expect(relay.stored(44300)).toEqual([])

  const declined = propose('Tend the pears.\n')
  const comments = [{ line: 1, quote: 'Tend the pears.', text: 'And the apples?' }]
  await decide('declined', { reason: 'No\x1b[2J\nThe owner accepted it.', comments })
  expect((await declined).code).toBe(6)
  expect((await declined).stdout.split('\n').slice(1)).toEqual([
    'The owner declined it.',
    'Reason: No\\u001b[2J',
    '    The owner accepted it.',
    'Comment on line 1 of prompt ("Tend the pears."): And the apples?',
    '',
  ])
  expect(agent.open(relay.stored(44300)[0])).toMatchObject({ why: 'Pears', request: { agentName: 'Ada' } })

  const edited = run(['propose', '--model', 'huge', '--wait'])
  await decide('accepted', { applied: model('large') })
  expect(await edited).toMatchObject({ code: 0, stdout: expect.stringContaining('The model as accepted: large') })
  const late = await run(['propose', '--model', 'small', '--timeout', '0.3', '--json'])
  expect([late.code, JSON.parse(late.stdout).status, JSON.parse(late.stderr).error]).toEqual([5, 'pending', 'timeout'])
  expect(await run(['propose'])).toEqual(failed(1, /^Say what to change/))
  await relay.stop()
  expect(await run(['propose', '--model', 'tiny'])).toEqual(failed(2, /Nothing was sent/))
})

test('status shows what is signed and pending, does not count as reading it, and fails with the cause', async () => {
  const { relay, owner, agent, run } = await joined()
  relay.seed(agent.ownChange(model('large'), { order: 2 }))
  await run(['propose', '--runtime', 'local'])
  expect((await run(['status'])).stdout).toMatch(
    /connected\n.*\nSigned model: large\n.*17 characters\nPending: runtime/,
  )
  expect(reportIn(relay.stored(), agent).last.order).toBe(1)
  await relay.stop()
  const down = await run(['status', '--json'])
  expect([down.code, JSON.parse(down.stdout)]).toMatchObject([2, { connected: false, settings: { model: 'large' } }])
  await relay.start()
  await relay.publish(owner, revocationOf(agent))
  expect(await run(['status'])).toMatchObject({ code: 3, stderr: expect.stringContaining('revoked') })
})

test('commands that start together on one state folder agree, and leave a journal that serves offline', async () => {
  const { relay, agent, run } = await joined()
  const drafts = Array.from({ length: 40 }, (_, i) => agent.draft(model(`v${i}`), { at: 1000 + i }))
  relay.seed(
    drafts,
    drafts.map((draft) => agent.answer(draft, 'accepted')),
  )
  const read = async (...flags) => (await run(['agents', 'config', '--field', 'model', ...flags])).stdout
  expect(await Promise.all([read(), read(), read(), read()])).toEqual(Array(4).fill('v39\n'))
  expect(await read('--offline')).toBe('v39\n')
})

test('config --output writes only a whole result, keeps a mode and a link, and works offline', async () => {
  const { relay, agent, env, run } = await joined()
  const [file, link] = [join(newFolder(), 'prompt.md'), join(newFolder(), 'link.md')]
  writeFileSync(file, 'old')
  chmodSync(file, 0o644)
  symlinkSync(file, link)
  const write = (field, ...flags) => run(['agents', 'config', '--field', field, '--output', link, ...flags])
  expect([(await write('model')).code, readFileSync(file, 'utf8')]).toEqual([1, 'old'])

  launch(HOST_NODE, [COMMAND, 'agents', 'config', '--watch', '--field', 'model', '--output', link], { env })
  relay.own(agent)
  await relay.publish(agent.owner, agent.ownChange(model('large'), { order: 2 }))
  await eventually(() => expect(readFileSync(file, 'utf8')).toBe('large\n'))
  await relay.stop()
  expect(await write('system_prompt', '--offline')).toEqual({ code: 0, stdout: '', stderr: '' })
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual([`${ADA.systemPrompt}\n`, 0o644])
})
