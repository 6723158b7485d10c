import { signEvent } from '../../shared/protocol/events/signatures'
import { nowSeconds } from '../../shared/protocol/base/time'
import { eventually, openConsole } from '../support/engine'
import { newAgent, newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'

export const DAY = 86_400
export const START = nowSeconds() - 100 * DAY
export const ALL = { text: '', agent: null, outcome: null, from: null, until: null }

export function people() {
  const owner = newOwner()
  return { owner, ada: newAgent(owner), bo: newAgent(owner) }
}

/** A draft sent on that day since `START`, with its answer an hour later. */
export function exchange(agent, day, request, status, answer = {}) {
  const draft = agent.draft(request, { at: START + Math.round(day * DAY) })
  return [draft, agent.answer(draft, status, { at: draft.created_at + 3600, ...answer })]
}

export const record = (owner, kind, slug, created_at, content) =>
  signEvent({ kind, created_at, tags: [['d', slug]], content: JSON.stringify(content) }, owner)

/** A new computer, up to date with a relay that holds these events. */
export async function computerWith(owner, ...events) {
  const relay = await startTestRelay()
  relay.seed(events.flat())
  const app = await openConsole(owner, relay)
  async function search(filter = {}, offset = 0, limit = 100) {
    const page = await app.call('searchHistory', { filter: { ...ALL, ...filter }, offset, limit })
    return page.decrypted === null ? page : search(filter, offset, limit)
  }
  const entry = ({ id }) => app.call('historyEntry', { id })
  await eventually(() => app.latest.sync.phase).toBe('up-to-date')
  return Object.assign(app, { relay, search, entry })
}
