import { expect, onTestFinished, test } from 'vitest'
import { npubOf, parseSecretKey } from '../../shared/protocol/events/keys'
import { identityOf } from '../../shared/protocol/events/signatures'
import { variablesOf, withoutVariables } from '../cli/command'
import { dial } from '../relay/client'
import { newAgent, newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'
import { examplesIn, runScript, runShell } from './examples'
import { inviteFor } from './scene'

/** An agent whose owner accepts every draft. */
async function indulgedAgent() {
  const relay = await startTestRelay()
  const agent = newAgent(newOwner())
  const owner = await relay.connect(agent.owner)
  onTestFinished(() => owner.close())
  const accept = (draft) => owner.publish(agent.answer(draft, 'accepted')).catch(() => undefined)
  await owner.subscribe([{ kinds: [44300], '#p': [agent.owner.pubkey] }], accept)
  return { relay, agent, env: variablesOf(agent, relay.url) }
}

test('the first shell examples of docs/agents.md join, propose a prompt and launch with it', async () => {
  const [join, propose, start] = examplesIn('agents.md', 'sh')
  const [{ relay, agent }, env] = [await indulgedAgent(), withoutVariables()]
  relay.seed(agent.ownChange({ agentName: 'Ada', displayName: 'Ada' }, { order: 1 }))
  const joining = runShell(join, env)
  joining.child.stdin.end(inviteFor(agent, relay.url))
  expect(await joining.finished()).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Joined.*connected/s) })
  expect(await runShell(start, env).finished()).toMatchObject({ code: 1, stdout: '' })
  expect(await runShell(propose, env).finished()).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('accepted'),
  })
  expect((await runShell(start, env).finished()).stdout).toBe('Starting with: You triage bug reports.\n')
})

test("the other shell examples of docs/agents.md make a key, and propose with Buzz's flags", async () => {
  const [makeKey, propose, ...untested] = examplesIn('agents.md', 'sh').slice(3)
  expect(untested).toEqual([])
  const { stdout, stderr } = await runShell(`${makeKey}\nprintenv BUZZ_PRIVATE_KEY`).finished()
  expect(stderr).toContain(npubOf(identityOf(parseSecretKey(stdout).value).pubkey))
  expect(await runShell(propose, (await indulgedAgent()).env).finished()).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('"status":"accepted"'),
  })
})

test('the SDK examples of docs/agents.md get their verdicts', async () => {
  const [follower, asker, ...untested] = examplesIn('agents.md', 'js')
  expect(untested).toEqual([])
  const { env } = await indulgedAgent()
  const following = runScript(follower, env)
  await following.printed(/Running with: .*\n/)
  expect(following.output()).toBe('Verdict: accepted. \nRunning with: You triage bug reports.\n')
  expect(await runScript(asker, env).finished()).toEqual({ code: 0, stdout: 'Model: large\n', stderr: '' })
})

test('the examples of docs/relay.md start a relay for this computer, and one for two owners', async () => {
  const [team, local, ...untested] = examplesIn('relay.md', 'sh').filter((code) => !code.startsWith('docker '))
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
