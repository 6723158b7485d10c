import { expect, test } from 'vitest'
import { signEvent } from '../../shared/protocol/events/signatures'
import { eventually } from '../support/engine'
import { startFaultyRelay } from '../support/faulty-relay'
import { ago, newWorld } from './world'

const PERSONA = {
  display_name: 'Fern',
  system_prompt: 'Prune.',
  avatar_url: 'a.png',
  parallelism: 2,
  future: { kept: true },
}

async function withPersona(personaOptions) {
  const world = await newWorld()
  const { fern, relay, persona, instance } = world
  relay.seed(persona('team-fern', PERSONA, personaOptions), instance(fern, { name: 'Fern', persona_id: 'Team:Fern' }))
  const head = (kind, slug) => relay.events.find((event) => event.kind === kind && (!slug || event.tags[0][1] === slug))
  return { ...world, head, stored: (...args) => JSON.parse(head(...args).content) }
}

async function accept(opened, draft, state = 'sent', choice = {}) {
  expect(await opened.decide(draft, 'accepted', choice)).toMatchObject({ ok: true })
  await opened.skipAhead()
  return opened.reaches(draft, state)
}

test('accepting changes only the drafted keys, in Desktop’s order, before the answer, on the relay that holds the record', async () => {
  const { fern, relay, open, head } = await withPersona({ at: ago(-30), tags: [['client', 'desktop']] })
  const other = await startFaultyRelay()
  const draft = fern.draft({ agentName: 'fern', model: 'large', systemPrompt: 'Graft.' })
  other.seed(draft)
  relay.seed(draft)
  const before = head(30175)
  const opened = await open(other)
  await opened.settles(draft)
  expect((await opened.review(draft)).changes.map(({ current }) => current.value)).toEqual([null, 'Prune.'])
  // The record is newer than the draft, so its prompt may be one that the agent has not seen.
  const { effects } = await accept(opened, draft, 'sent', { confirmed: true })
  await eventually(() => relay.requests('EVENT').map(([, { kind }]) => kind)).toEqual([30175, 44301])
  await eventually(() => other.requests('EVENT').map(([, { kind }]) => kind)).toEqual([44301])
  expect(head(30175)).toMatchObject({
    created_at: before.created_at + 1,
    tags: before.tags,
    content:
      '{"display_name":"Fern","system_prompt":"Graft.","avatar_url":"a.png","model":"large","parallelism":2,"future":{"kept":true}}',
  })
  expect(effects.join(' ')).toMatch(/Wrote the model and prompt to the Buzz persona Fern.*next start/)
})

test('access and a rename reach every instance of a shared persona, and all are named first', async () => {
  const { fern, moss, relay, instance, openWith, stored } = await withPersona()
  relay.seed(
    instance(moss, {
      name: 'Moss',
      persona_id: 'team-fern',
      respond_to: 'allowlist',
      respond_to_allowlist: [fern.pubkey],
    }),
  )
  const draft = fern.draft({ agentName: 'Fern', displayName: 'Bracken', respondTo: 'owner-only' })
  const opened = await openWith(draft)
  const review = await opened.review(draft)
  expect(review.risks).toMatchObject([{ kind: 'other-agent', explanation: expect.stringContaining('Moss') }])
  expect(review.effects.join(' ')).toMatch(/shared by Fern .*, Moss .*allowlist of 1 key is discarded/)
  await accept(opened, draft, 'sent', { confirmed: true })
  expect(stored(30175)).toMatchObject({ display_name: 'Bracken', respond_to: 'owner-only' })
  expect(stored(30177, fern.pubkey).name).toBe('Bracken')
  expect(stored(30177, moss.pubkey)).toEqual({
    name: 'Moss',
    persona_id: 'team-fern',
    parallelism: 1,
    respond_to: 'owner-only',
  })
})

test('a prompt that others could read is a risk, for a shared persona and for an agent without one', async () => {
  const { fern, moss, relay, instance, openWith } = await withPersona({ tags: [['shared', 'true']] })
  relay.seed(instance(moss, { name: 'Moss', system_prompt: 'Old.' }))
  const opened = await openWith(
    fern.draft({ agentName: 'Fern', systemPrompt: 'New.' }),
    moss.draft({ agentName: 'Moss', systemPrompt: 'New.' }),
  )
  expect(opened.latest.queue.rows.map(({ risks }) => risks)).toEqual([['readable-prompt'], ['readable-prompt']])
})

test('a prompt is not written for an agent whose persona is not on the relay', async () => {
  const { fern, relay, instance, openWith } = await newWorld()
  relay.seed(instance(fern, { name: 'Fern', persona_id: 'builtin:fern' }))
  const draft = fern.draft({ agentName: 'Fern', systemPrompt: 'Private.' })
  const opened = await openWith(draft)
  expect((await opened.review(draft)).changes[0].current).toBeNull()
  expect((await accept(opened, draft)).effects.join()).toMatch(/No Buzz record takes the prompt/)
  expect(relay.requests('EVENT').map(([, { kind }]) => kind)).toEqual([44301])
})

test.each([
  ['Windows line ends', 'One\r\nTwo', /U\+000D \(a Windows line end\)/],
  ['a joiner that Persian needs', 'می‌خواهم', /U\+200C/],
])(
  'a prompt with %s, which Buzz Desktop would discard, is caught before accepting',
  async (_, systemPrompt, message) => {
    const { fern, openWith } = await withPersona()
    const draft = fern.draft({ agentName: 'Fern', systemPrompt })
    const opened = await openWith(draft)
    expect((await opened.decide(draft, 'accepted', { confirmed: true })).error).toMatch(message)
    expect((await opened.review(draft, { edits: { systemPrompt: 'Fine\n\t❤️ 👩‍🔬 #️⃣' } })).blockers).toEqual([])
  },
)

test('the record is fetched again first: another key’s change is kept, and the drafted field’s asks again', async () => {
  const { fern, relay, persona, openWith, stored } = await withPersona()
  const [model, prompt] = [{ model: 'large' }, { systemPrompt: 'Graft.' }].map((values) =>
    fern.draft({ agentName: 'Fern', ...values }),
  )
  const opened = await openWith(model, prompt)
  await opened.decide(prompt, 'accepted')
  relay.events = relay.events.filter(({ kind }) => kind !== 30175)
  relay.seed(persona('team-fern', { ...PERSONA, system_prompt: 'Changed in Desktop.' }, { at: ago(-1) }))
  await accept(opened, model)
  expect(opened.decisionOn(prompt).state).toBe('outdated')
  expect(stored(30175)).toMatchObject({ model: 'large', system_prompt: 'Changed in Desktop.' })
  const moved = async (draft) => (await opened.review(draft)).changes[0].changedSinceSent
  expect(await moved(prompt)).toBe(true)
})

test('a write that loses to a newer record is made again on top of it', async () => {
  const { fern, relay, persona, openWith, stored } = await withPersona()
  const draft = fern.draft({ agentName: 'Fern', model: 'large' })
  const opened = await openWith(draft)
  let races = 1
  relay.intercept = ([verb]) => {
    if (verb === 'EVENT' && races-- > 0)
      relay.store(persona('team-fern', { ...PERSONA, avatar_url: 'b.png' }, { at: ago(-20) }))
    return false
  }
  await accept(opened, draft)
  expect(stored(30175)).toMatchObject({ model: 'large', avatar_url: 'b.png' })
})

test('when a record is refused, no answer is sent, and the owner learns what was written already', async () => {
  const { fern, relay, openWith } = await withPersona()
  const draft = fern.draft({ agentName: 'Fern', displayName: 'Bracken' })
  const opened = await openWith(draft)
  relay.intercept = ([verb, event], client) =>
    verb === 'EVENT' && event.kind === 30177 && (client.send('OK', event.id, false, 'blocked: no'), true)
  const { detail, effects } = await accept(opened, draft, 'refused')
  expect([detail, effects]).toEqual([
    expect.stringMatching(/not written.*blocked: no/),
    ['Wrote the name to the Buzz persona Fern.'],
  ])
  expect(relay.answersTo(draft)).toEqual([])
})

test('a deleted record is neither the current value nor written again', async () => {
  const { owner, fern, relay, openWith } = await withPersona()
  relay.seed(signEvent({ kind: 5, tags: [['a', `30175:${owner.pubkey}:team-fern`]] }, owner))
  const draft = fern.draft({ agentName: 'Fern', systemPrompt: 'Private.' })
  const opened = await openWith(draft)
  expect((await opened.review(draft)).changes[0].current).toBeNull()
  await accept(opened, draft)
  expect(relay.requests('EVENT').map(([, { kind }]) => kind)).toEqual([44301])
})

async function withSecondRelay() {
  const world = await withPersona()
  const other = await startFaultyRelay()
  const draft = world.fern.draft({ agentName: 'Fern', model: 'large' })
  other.seed(draft)
  return { ...world, other, draft }
}

test('two acceptances that reach one record by way of two relays are both in it', async () => {
  const { fern, relay, other, draft, open, stored } = await withSecondRelay()
  const second = fern.draft({ agentName: 'Fern', provider: 'local' })
  relay.seed(second)
  const opened = await open(other)
  await opened.settles(draft, second)
  // Each write is on its way for long enough that another could start from the same version.
  relay.intercept = (frame, client) => frame[0] === 'EVENT' && setTimeout(() => relay.handle(frame, client), 100)
  for (const each of [draft, second]) await opened.decide(each, 'accepted')
  await opened.skipAhead()
  for (const each of [draft, second]) await opened.reaches(each, 'sent')
  expect(stored(30175)).toMatchObject({ model: 'large', provider: 'local' })
  expect(relay.requests('EVENT').filter(([, { kind }]) => kind === 30175)).toHaveLength(2)
})

test("a relay that is slow to take a record holds up no other agent's verdict on another relay", async () => {
  const { moss, relay, other, draft, open } = await withSecondRelay()
  const unrelated = moss.create('Moss')
  other.seed(unrelated)
  const opened = await open(other)
  await opened.settles(draft, unrelated)
  const held = []
  relay.intercept = (frame, client) => frame[0] === 'EVENT' && held.push([frame, client])
  await opened.decide(draft, 'accepted')
  await opened.decide(unrelated, 'declined')
  await opened.skipAhead()
  await opened.reaches(unrelated, 'sent')
  await eventually(() => held).toHaveLength(1)
  expect(opened.decisionOn(draft).detail).toBeNull()
  relay.handle(...held[0])
  await opened.reaches(draft, 'sent')
})
