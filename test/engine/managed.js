// A console whose owner already manages Fern and Moss, and what that owner does with them.
import { parseInvite } from '../../shared/protocol/control/invite'
import { tagValue } from '../../shared/protocol/events/event'
import { identityOf } from '../../shared/protocol/events/signatures'
import { eventually } from '../support/engine'
import { newAgent } from '../support/people'
import { newWorld } from './world'

export const FERN = { displayName: 'Fern', systemPrompt: 'Fern tends the orchard.' }
export const joined = (owner, invite) => newAgent(owner, { identity: identityOf(parseInvite(invite).value.secretKey) })
export const pageOf = (opened, { pubkey }) => eventually(() => opened.call('agent', { key: pubkey }))

export async function fleet() {
  const world = await newWorld()
  world.adopt(world.fern, 'Fern')
  world.adopt(world.moss, 'Moss')
  const opened = await world.openWith()
  await eventually(() => opened.latest.queue.agents).toBe(2)
  return { ...world, opened }
}

export async function change(opened, { pubkey }, values, origin = { kind: 'edit' }) {
  const request = { agent: pubkey, values, origin }
  const { basis } = await opened.call('previewChange', request)
  return opened.call('signChange', { ...request, basis, reason: '', confirmed: false })
}

/** As Buzz does, it takes nothing for an agent until that has written there itself. */
export function learningOwners(relay) {
  const isKnown = (agent) => relay.events.some(({ pubkey }) => pubkey === agent)
  relay.intercept = ([verb, event], client) => {
    if (verb !== 'EVENT' || event.kind !== 44301 || isKnown(tagValue(event, 'agent'))) return false
    client.send('OK', event.id, false, 'restricted: agent draft is not authorized for this agent owner')
    return true
  }
}

export async function accepted(opened, relay, draft, choice) {
  relay.deliver(draft)
  await eventually(() => opened.pendingIds()).toContain(draft.id)
  return opened.decide(draft, 'accepted', { confirmed: true, ...choice })
}
