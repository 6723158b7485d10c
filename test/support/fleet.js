// An owner, a relay and attested agents, for tests of the inbox.
import { signEvent } from '../../shared/protocol/events/signatures'
import { nowSeconds } from '../../shared/protocol/base/time'
import { openInbox, until } from './app.js'
import { newAgent, newOwner } from './people.js'
import { startTestRelay } from './relay.js'

export const minutesAgo = (minutes) => ({ at: nowSeconds() - minutes * 60 })

export async function newFleet() {
  const owner = newOwner()
  const relay = await startTestRelay()

  function attested(name) {
    const agent = newAgent(owner)
    relay.own(agent)
    relay.seed(agent.profile(name))
    return agent
  }

  /** An agent whose create draft was accepted a day ago. */
  function managed(displayName, systemPrompt = `${displayName} tends the orchard.`) {
    const agent = attested(displayName)
    const created = agent.draft({ displayName, systemPrompt }, minutesAgo(24 * 60))
    relay.seed(created, agent.answer(created, 'accepted'))
    return agent
  }

  /** New agents with a create draft each, which the queue lists in this order. */
  const newcomers = (...names) =>
    names.map((name, index) => {
      const agent = attested(name)
      const draft = agent.create(name, minutesAgo(10 + index))
      relay.seed(draft)
      return { agent, draft }
    })

  const answersTo = (draft) =>
    relay.stored(44301).filter(({ tags }) => tags.some(([name, id]) => name === 'e' && id === draft.id))

  return {
    owner,
    relay,
    attested,
    managed,
    newcomers,
    answersTo,
    /** The payload of the draft's resolution, once the relay has it. */
    answer: async (agent, draft) => agent.open(await until('a resolution', () => answersTo(draft)[0])),
    buzzRecord: (kind, id, content) =>
      relay.seed(
        signEvent({ kind, tags: [['d', id]], content: JSON.stringify(content), created_at: minutesAgo(600).at }, owner),
      ),

    async open(pending) {
      const app = await openInbox(owner, relay.url)
      await app.settled(pending)
      return app
    },
  }
}

/** Waits until the open draft is this one and can be decided. */
export async function readyToDecide(app, name) {
  await app.review().getByRole('heading', { name }).waitFor()
  await app.review().getByRole('button', { name: 'Decline', disabled: false }).waitFor()
}
