// The engine, the SDK and the project's own relay together: what the console shows is what the agent is given.
import { expect, test } from 'vitest'
import { agentOn } from '../agent/scene'
import { eventually, openConsole } from '../support/engine'
import { newAgent, newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'
import { change, joined } from './managed'

async function team() {
  const [owner, relay] = [newOwner(), await startTestRelay()]
  const opened = await openConsole(owner, relay)
  await opened.settles()
  const join = async (pubkey) =>
    agentOn(relay, joined(owner, (await opened.call('invite', { agent: pubkey })).value.invite))
  const invite = async (name) =>
    join((await opened.call('inviteAgent', { name, prompt: `${name} tends the orchard.` })).value.pubkey)

  /** Gives the review that was accepted. */
  async function accept({ eventId: id }, choice) {
    await eventually(() => opened.pendingIds()).toContain(id)
    const review = await opened.review({ id }, choice)
    expect((await opened.decide({ id }, 'accepted', { confirmed: true, ...choice })).ok).toBe(true)
    await opened.skipAhead()
    await eventually(() => opened.decisionOn({ id }).state).toMatch(/sent|read/)
    return review
  }

  async function bothHave({ agent, sdk }, expected) {
    await eventually(() => sdk.configuration().catch(({ code }) => code)).toEqual(expected)
    await sdk.report()
    await eventually(async () => {
      const { state, settings } = await opened.call('agent', { key: agent.pubkey })
      return [state, Object.fromEntries(Object.entries(settings).map(([key, { value }]) => [key, value]))]
    }).toEqual(['in-sync', expected])
  }
  return { owner, relay, opened, invite, accept, bothHave }
}

const FERN = { displayName: 'Fern', systemPrompt: 'Fern tends the orchard.' }

test('an agent is asked about only when it has not read a change, through an edit and a rename', async () => {
  const { opened, invite, accept, bothHave } = await team()
  const fern = await invite('Fern')
  await bothHave(fern, FERN)
  const risksOf = async (systemPrompt) => (await accept(await fern.sdk.propose({ systemPrompt }))).risks
  expect(await risksOf('Prune.')).toEqual([])
  expect(await risksOf('Prune. Graft.')).toEqual([])

  await change(opened, fern.agent, { displayName: 'Bracken', systemPrompt: 'Prune. Graft. Never spray.' })
  await opened.skipAhead()
  await eventually(() => opened.latest.decisions[0].state).toBe('sent')
  expect(await risksOf('Prune. Graft. Water.')).toMatchObject([{ kind: 'undoes-change' }])
  expect(await risksOf('Prune. Graft. Water. Weed.')).toEqual([])
  await bothHave(fern, { displayName: 'Bracken', systemPrompt: 'Prune. Graft. Water. Weed.' })
})

test("a lead's change reaches a new relay with its target, and is taken back there too", async () => {
  const { relay, opened, invite, accept, bothHave } = await team()
  const [fern, lead] = [await invite('Fern'), await invite('Lead')]
  await bothHave(fern, FERN)
  const proposed = await lead.sdk.proposeUpdate({ agentName: 'Fern', model: 'large' })
  await accept(proposed)
  await bothHave(fern, { ...FERN, model: 'large' })

  const fresh = await startTestRelay()
  await opened.call('setRelays', { urls: [relay.url, fresh.url] })
  const moved = agentOn(fresh, fern.agent)
  await bothHave(moved, { ...FERN, model: 'large' })

  const draft = relay.stored(44300).find(({ id }) => id === proposed.eventId)
  await relay.publish(lead.owner, lead.agent.answer(draft, 'declined'))
  for (const { sdk } of [fern, moved]) await eventually(() => sdk.configuration()).toEqual(FERN)
  await bothHave(moved, FERN)
})

test('an agent with a key of its own and no name keeps its name here, and its settings after its draft is deleted', async () => {
  const { owner, relay, opened, accept, bothHave } = await team()
  const ivy = agentOn(relay, newAgent(owner))
  await opened.call('attest', { publicKey: ivy.agent.pubkey, name: 'Ivy' })
  const proposed = await ivy.sdk.propose({ model: 'large' })
  expect(await accept(proposed)).toMatchObject({ name: 'Ivy', risks: [] })
  await relay.publish(owner, owner.sign({ kind: 5, tags: [['e', proposed.eventId]] }))
  await bothHave(agentOn(relay, ivy.agent), { model: 'large' })
  expect(await opened.call('agents')).toMatchObject([{ name: 'Ivy' }])
})
