import { expect, onTestFinished, test } from 'vitest'
import { npubOf, parseSecretKey } from '../../shared/protocol/events/keys'
import { identityOf } from '../../shared/protocol/events/signatures'
import { variablesOf } from '../cli/command'
import { dial } from '../relay/client'
import { newAgent, newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'
import { examplesIn, runScript, runShell } from './examples'

/** The variables of an agent whose owner accepts every draft. */
async function indulgedAgent() {
  const relay = await startTestRelay()
  const agent = newAgent(newOwner())
  const owner = await relay.connect(agent.owner)
  onTestFinished(() => owner.close())
  const accept = (draft) => owner.publish(agent.answer(draft, 'accepted')).catch(() => undefined)
  await owner.subscribe([{ kinds: [44300], '#p': [agent.owner.pubkey] }], accept)
  return variablesOf(agent, relay.url)
}

test('the shell examples of docs/agents.md make a key, propose a prompt and launch with it', async () => {
  const [setUp, propose, start, ...untested] = examplesIn('agents.md', 'sh')
  expect(untested).toEqual([])
  const { stdout, stderr } = await runShell(`${setUp}\nprintenv BUZZ_PRIVATE_KEY`).finished()
  expect(stderr).toContain(npubOf(identityOf(parseSecretKey(stdout).value).pubkey))

  const env = await indulgedAgent()
  expect(await runShell(start, env).finished()).toMatchObject({ code: 1, stdout: '' })
  expect(await runShell(propose, env).finished()).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('"status":"accepted"'),
  })
  expect((await runShell(start, env).finished()).stdout).toBe('Starting with: You triage bug reports.\n')
})

test('the SDK examples of docs/agents.md get their verdicts', async () => {
  const [follower, asker, ...untested] = examplesIn('agents.md', 'js')
  expect(untested).toEqual([])
  const env = await indulgedAgent()
  const following = runScript(follower, env)
  await following.printed(/Running with: .*\n/)
  expect(following.output()).toBe('Verdict: accepted. \nRunning with: You triage bug reports.\n')
  expect(await runScript(asker, env).finished()).toEqual({ code: 0, stdout: 'Model: large\n', stderr: '' })
})

test('the examples of docs/relay.md start a relay for this computer, and one for two owners', async () => {
  const [local, team, ...untested] = examplesIn('relay.md', 'sh')
  expect(untested).toEqual([])
  const owners = [newOwner(), newOwner()]
  const env = { FIRST_OWNER: npubOf(owners[0].pubkey), SECOND_OWNER: npubOf(owners[1].pubkey) }
  async function whoGetsIn(example, relay) {
    const [, url] = await runShell(example, env, '--port 0').printed(/Listening on (\S+)\s/)
    return Promise.all([...owners, newOwner()].map(async (who) => (await (await dial(url)).signIn(who, { relay }))[0]))
  }
  expect(await whoGetsIn(local)).toEqual([true, true, true])
  expect(await whoGetsIn(team, 'wss://relay.example.com')).toEqual([true, true, false])
})
