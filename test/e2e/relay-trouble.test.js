import { expect, test } from 'vitest'
import { openInbox } from '../support/app.js'
import { startFaultyRelay } from '../support/faulty-relay.js'
import { readyToDecide } from '../support/fleet.js'
import { newAgent, newOwner } from '../support/people.js'

test("a relay without NIP-AD is named in the inbox, and a stranger's draft waits apart until it is attested", async () => {
  const owner = newOwner()
  const relay = await startFaultyRelay()
  relay.enforcesDrafts = false
  relay.seed(newAgent(owner).create('Stranger'))
  const app = await openInbox(owner, relay.url)
  await app.settled(0)
  expect(await app.page.getByRole('main').innerText()).toMatch(
    /anyone can see who writes to whom.*lacks NIP-AD.*may even refuse them.*built-in relay/s,
  )
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('no-nip-ad')

  await app.link('Set aside').click()
  await app.page.getByRole('option', { name: 'Stranger' }).click()
  await app.review().getByText('Unknown sender').first().waitFor()
  expect(await app.pendingCount()).toBe(0)
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('unverified')

  await app.button('Add as agent').click()
  await app.page.getByRole('dialog').getByRole('button', { name: 'Add', exact: true }).click()
  await app.button('Done').click()
  await expect.poll(() => app.pendingCount()).toBe(1)
})

test('a decision that the relay refuses comes back to the queue with the reason', async () => {
  const owner = newOwner()
  const agent = newAgent(owner)
  const relay = await startFaultyRelay()
  relay.seed(agent.profile('Ada'), agent.create('Ada'))
  relay.intercept = ([verb, event], client) =>
    verb === 'EVENT' && (client.send('OK', event.id, false, 'blocked: no answers today'), true)
  const app = await openInbox(owner, relay.url)
  await app.settled(1)
  await app.decide('Ada', 'Decline', 'Too vague')

  await app.page.getByRole('region', { name: 'Recent decisions' }).getByText('Refused', { exact: true }).waitFor()
  await app.row('Not sent').click()
  await readyToDecide(app, 'Ada')
  expect(await app.review().innerText()).toMatch(/was not sent.*no answers today/s)
  expect(await app.field('Reason').inputValue()).toBe('Too vague')
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('refused')
})
