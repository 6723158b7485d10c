import { expect, test } from 'vitest'
import { examplesIn, runScript } from '../agent/examples.js'
import { variablesOf } from '../cli/command.js'
import { newFleet, readyToDecide } from '../support/fleet.js'
import { newAgent } from '../support/people.js'

test('the example agent proposes a prompt, the owner edits and accepts it, and the agent runs the edited one', async () => {
  const fleet = await newFleet()
  const app = await fleet.open(0)
  const [example] = examplesIn('agents.md', 'js')
  const agent = runScript(example, variablesOf(newAgent(fleet.owner), fleet.relay.url))

  await app.settled(1)
  await app.openDraft('Scout')
  await readyToDecide(app, 'Scout')
  await app.button('Edit', app.review()).click()
  await app
    .review()
    .getByRole('textbox', { name: /prompt/i })
    .fill('You triage bug reports, and close none.')
  await app.review().getByText('with your edits').waitFor()
  expect(agent.output()).toBe('')
  await app.button('Accept', app.review()).click()

  await agent.printed(/Running with: .*\n/)
  expect(agent.output()).toMatch(
    /^Verdict: accepted\. Accepted with edits.*\nRunning with: You triage bug reports, and close none\.\n$/,
  )
})
