import { DRAFT_KIND, envelopeTags } from '../../shared/protocol/drafts/envelope'
import type { NostrEvent } from '../../shared/protocol/events/event'
import { signEvent, type Identity } from '../../shared/protocol/events/signatures'
import { nowSeconds } from '../../shared/protocol/base/time'
import { DOCS, RELEASE, TRANSLATOR, TRIAGE } from './prompts'
import { SampleAgent } from './sample-agent'

const MINUTE = 60
const HOUR = 60 * MINUTE
const DAY = 24 * HOUR

export type Sending = { agent: SampleAgent; event: NostrEvent }

export type Story = {
  agents: SampleAgent[]
  /** Older than a relay takes over its socket, so these are placed in its store. */
  past: NostrEvent[]
  /** Sent before the console opens. */
  recent: Sending[]
  /** Sent while the owner is reading. */
  live(): Sending
  bot: SampleAgent
}

/** What Buzz Desktop publishes for a persona, for the agents that run it, and for an agent with no persona. */
function buzzRecords(owner: Identity, instances: SampleAgent[], solo: SampleAgent, allowed: string): NostrEvent[] {
  const record = (kind: number, id: string, content: object): NostrEvent =>
    signEvent({ kind, tags: [['d', id]], content: JSON.stringify(content), created_at: nowSeconds() - 30 * DAY }, owner)
  const persona = {
    display_name: 'Support desk',
    system_prompt: 'You answer customers within the hour.',
    model: 'small-1',
  }
  const access = { respond_to: 'allowlist', respond_to_allowlist: [allowed] }
  return [
    record(30175, 'support', persona),
    record(30177, solo.pubkey, {
      name: solo.name,
      system_prompt: 'You welcome new members.',
      parallelism: 1,
      respond_to: 'owner-only',
    }),
    ...instances.map(({ pubkey, name }) =>
      record(30177, pubkey, { name, persona_id: 'support', parallelism: 1, ...access }),
    ),
  ]
}

export function tellStory(owner: Identity): Story {
  const agents: SampleAgent[] = []
  function cast(name: string, channelId: string): SampleAgent {
    const agent = new SampleAgent(owner, name, channelId)
    agents.push(agent)
    return agent
  }
  const release = cast('Release helper', 'releases')
  const triage = cast('Triage', 'on-call')
  const docs = cast('Docs writer', 'docs')
  const support = cast('Support desk', 'support')
  const nightDesk = cast('Night desk', 'support')
  const translator = cast('Translator', 'support')
  const scheduler = cast('Scheduler', 'backend')
  const greeter = cast('Greeter', 'general')
  // The second letter is a Greek omicron.
  const lookalike = cast('D\u03bfcs writer', 'docs')
  const unannounced = cast('Archivist', 'general')
  const reviewers = [cast('Reviewer', 'backend'), cast('Reviewer', 'backend')]

  const history = [
    release.joined(RELEASE.first, 58 * DAY),
    release.changed({ model: 'small-1', provider: 'local' }, 51 * DAY, 'accepted'),
    release.changed({ respondTo: 'anyone' }, 37 * DAY, 'declined', 'It can deploy, so only I talk to it.'),
    release.changed({ systemPrompt: RELEASE.current }, 23 * DAY, 'accepted', 'Stopping on a failure is right.'),
    docs.joined(DOCS.current, 44 * DAY),
    docs.changed({ model: 'large-1' }, 17 * DAY, 'superseded', 'Wait for the next model.'),
    docs.changed({ model: 'large-2', respondTo: 'owner-only' }, 15 * DAY, 'accepted'),
    translator.joined(TRANSLATOR.current, 29 * DAY),
    scheduler.joined('You assign reviews and keep the on-call rota.', 36 * DAY),
    scheduler.changed({ model: 'small-1' }, 9 * DAY, 'accepted'),
    ...reviewers.map((agent, index) =>
      agent.joined(`You review ${index === 0 ? 'backend' : 'frontend'} changes.`, (22 - index) * DAY),
    ),
    buzzRecords(owner, [support, nightDesk], greeter, scheduler.pubkey),
  ]
  const pending = [
    triage.draft({ displayName: 'Triage', systemPrompt: TRIAGE }, 65 * MINUTE),
    ...DOCS.revisions.map((systemPrompt, index) => docs.update({ systemPrompt }, (5 - index) * HOUR)),
    translator.update({ systemPrompt: TRANSLATOR.proposed }, 7 * HOUR),
    support.update({ respondTo: 'anyone' }, 26 * HOUR),
    nightDesk.update({ model: 'large-2' }, 2 * DAY),
    scheduler.draft({ agentName: 'Reviewer', model: 'large-2' }, 3 * DAY),
    greeter.update({ systemPrompt: 'You welcome new members, and show them around.' }, 4 * DAY),
    lookalike.draft({ displayName: lookalike.name, systemPrompt: DOCS.current }, 5 * DAY),
    scheduler.draft({ displayName: 'Rota keeper', systemPrompt: 'You keep the on-call rota.' }, 6 * DAY),
    unannounced.draft({ displayName: 'Archivist', systemPrompt: 'You file old threads.' }, 8 * DAY),
  ]
  const tags = envelopeTags({ owner: owner.pubkey, agent: scheduler.pubkey })
  const garbled = signEvent(
    { kind: DRAFT_KIND, tags, content: 'Ag'.padEnd(132, 'A'), created_at: nowSeconds() - 4 * DAY },
    scheduler.identity,
  )

  return {
    agents,
    past: [...history.flat(), ...pending, garbled],
    recent: [
      ...agents.filter((agent) => agent !== unannounced).map((agent) => ({ agent, event: agent.profile() })),
      { agent: release, event: release.update({ systemPrompt: RELEASE.proposed, model: 'large-2' }, 12 * MINUTE) },
    ],
    live: () => ({ agent: scheduler, event: scheduler.update({ model: 'small-2' }, 0) }),
    bot: release,
  }
}
