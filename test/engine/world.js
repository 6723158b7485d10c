import { signEvent } from '../../shared/protocol/events/signatures'
import { nowSeconds } from '../../shared/protocol/base/time'
import { openDraft, openResolution } from '../../shared/protocol/drafts/sealing'
import { tagValue } from '../../shared/protocol/events/event'
import { acceptanceOf } from '../../shared/protocol/settings/acceptance'
import { foldSettings, knownValues } from '../../shared/protocol/settings/fold'
import { eventually, openConsole } from '../support/engine'
import { startFaultyRelay } from '../support/faulty-relay'
import { newAgent, newOwner } from '../support/people'

export const ago = (seconds) => nowSeconds() - seconds

/** An owner, two attested agents, and a relay that holds their profiles. */
export async function newWorld(relaySettings) {
  const owner = newOwner()
  const [fern, moss] = [newAgent(owner), newAgent(owner)]
  const relay = await startFaultyRelay(relaySettings)
  relay.seed(fern.profile('fern-host'), moss.profile('moss-host'))

  const record = (kind, slug, content, { at = ago(3600), tags = [] } = {}) =>
    signEvent({ kind, tags: [['d', slug], ...tags], content: JSON.stringify(content), created_at: at }, owner)

  return {
    owner,
    fern,
    moss,
    relay,
    open: (...others) => openConsole(owner, relay, ...others),
    persona: (slug, content, options) => record(30175, slug, content, options),
    instance: (agent, content, options) =>
      record(30177, agent.pubkey, { ...content, parallelism: 1, respond_to: 'owner-only', ...content }, options),
    /** Makes an agent managed, as of two hours ago. */
    adopt(agent, name) {
      const created = agent.create(name, { at: ago(7200) })
      relay.seed(created, agent.answer(created, 'accepted'))
    },
    /** Seeds drafts, opens a console and waits until they are its queue. */
    async openWith(...drafts) {
      relay.seed(drafts)
      const opened = await openConsole(owner, relay)
      await opened.settles(drafts)
      return opened
    },
  }
}

/** What an agent that reads only this relay makes of its settings. */
export function settingsOn(relay, agent) {
  const mine = relay.events.filter((event) => tagValue(event, 'agent') === agent.pubkey)
  const answers = mine
    .filter(({ kind }) => kind === 44301)
    .map((event) => ({ ...event, payload: openResolution(event.content, agent.key).value }))
  const acceptances = [...Map.groupBy(answers, (answer) => tagValue(answer, 'e'))].flatMap(([id, resolutions]) => {
    const draft = mine.find((event) => event.id === id)
    return acceptanceOf(id, resolutions, draft && openDraft(draft.content, agent.key).value.request) ?? []
  })
  return foldSettings(agent.pubkey, acceptances)
}

export const runsOn = (relay, agent) => eventually(() => knownValues(settingsOn(relay, agent)))
