// What must hold at the end of every schedule.
import { expect } from 'vitest'
import { revokedKey } from '../../shared/protocol/control/notes'
import { tagValue } from '../../shared/protocol/events/event'
import { knownValues } from '../../shared/protocol/settings/fold'
import { settingsOn } from '../engine/world'
import { agents } from './world'

const decidedAt = (view) => new Date(view.undoUntilMs - 5000).toISOString()
const isRevokedOn = (relay, { pubkey }) => relay.events.some((event) => revokedKey(event) === pubkey)
const stateOf = ({ consoles }, { who, id, isUndone }) =>
  isUndone ? 'undone' : consoles[who].latest.decisions.find((view) => view.id === id)?.state.replace('read', 'sent')

/** What each answer on a relay says, with the first signature of its decision. */
function answersOn(relay, agent, id) {
  const events = relay.answersTo({ id }).filter((event) => tagValue(event, 'agent') === agent.pubkey)
  return events.map((event) => {
    const payload = agent.open(event)
    const first = payload.first ?? { id: event.id, at: event.created_at }
    return { ...payload, first, storedAt: relay.storedAt.get(event.id) }
  })
}

const answersTo = ({ relays }, { agent, event }) => relays.flatMap((relay) => answersOn(relay, agent, event.id))
const standingOf = (answers) =>
  answers.toSorted((a, b) => a.first.at - b.first.at || (a.first.id < b.first.id ? -1 : 1))[0]

export function expectTrueQueues(world) {
  const isPending = (draft) =>
    !draft.isWithdrawn && answersTo(world, draft).length === 0 && !isRevokedOn(world.relays[0], draft.agent)
  const pending = world.drafts.filter(isPending).map(({ event }) => event.id)
  for (const each of world.consoles) {
    expect(each.crashes).toEqual([])
    expect([each.latest.sync.phase, each.pendingIds()]).toEqual(['up-to-date', pending.sort()])
    const told = each.valuesOf('arrivals').reduce((sum, { count }) => sum + count, 0)
    expect(told).toBeLessThanOrEqual(world.drafts.length)
  }
}

function expectVerdictKept(world, decision, state) {
  const draft = world.drafts.find(({ event }) => event.id === decision.id)
  const isTwin = (other) => other !== decision && other.id === decision.id && decidedAt(other) === decidedAt(decision)
  const isOurs = ({ timestamp, reason = '' }) =>
    timestamp === decidedAt(decision) &&
    (decision.isStacked ? reason.startsWith('Replaced') : reason === `console ${decision.who}`)
  // Two consoles that supersede one revision in the same millisecond send the same words.
  const mayBeTheirs = decision.isStacked && world.promised.some(isTwin)
  const all = answersTo(world, draft)
  const ours = new Set(all.filter(isOurs).map(({ first }) => first.id))

  if (!mayBeTheirs) expect(ours.size).toBe(state === 'sent' ? 1 : 0)
  if (state === 'dropped') expect(draft.isWithdrawn || all.length > 0).toBe(true)
  if (state === 'sent')
    for (const relay of draft.isWithdrawn ? [] : draft.relays)
      expect(answersOn(relay, draft.agent, draft.event.id).map(({ first }) => first.id)).toContain(
        standingOf(all).first.id,
      )
}

export function expectDecisionsKept(world, tally) {
  for (const decision of world.promised) {
    const state = stateOf(world, decision)
    const agent = agents.find(({ pubkey }) => pubkey === decision.agent)
    tally[`${decision.kind} ${state}`] = (tally[`${decision.kind} ${state}`] ?? 0) + 1
    expect(['sent', 'dropped', 'outdated', 'undone']).toContain(state)
    if (decision.kind === 'verdict') expectVerdictKept(world, decision, state)
    if (decision.kind === 'change')
      expect(world.relays.some((relay) => answersOn(relay, agent, decision.id).length > 0)).toBe(state === 'sent')
  }

  for (const agent of agents) {
    const isRevoked = world.promised.some(
      (each) => each.kind === 'revocation' && each.agent === agent.pubkey && !each.isUndone,
    )
    for (const relay of world.relays) expect(isRevokedOn(relay, agent)).toBe(isRevoked)
  }

  // A second decision on one relay is excusable only if the two crossed on the way, or if it is the one that stands.
  for (const draft of world.drafts)
    for (const relay of world.relays) {
      const answers = answersOn(relay, draft.agent, draft.event.id).sort((a, b) => a.storedAt - b.storedAt)
      const excused = [answers[0], standingOf(answersTo(world, draft))].map((answer) => answer?.first.id)
      for (const { storedAt, first } of answers)
        if (!excused.includes(first.id)) expect(storedAt - answers[0].storedAt).toBeLessThan(30_000)
    }
}

const plain = (settings) => Object.fromEntries(Object.entries(settings).map(([key, { value }]) => [key, value]))
const withoutNulls = (values) => Object.fromEntries(Object.entries(values ?? {}).filter(([, value]) => value))

/** Both consoles, their History, and each agent on each relay. */
export async function expectAgreedSettings(world) {
  for (const agent of agents) {
    const about = { agent: agent.pubkey }
    const pages = await Promise.all(world.consoles.map((each) => each.call('agent', { key: agent.pubkey })))
    const [page] = pages
    // Nothing more is sent for a revoked key, so a draft that left its relay can stay unknown on one computer.
    const unknown = page?.state === 'revoked' ? pages.flatMap((each) => each.unknown) : []
    const [first, second] = pages.map(
      (each) =>
        each && [
          Object.entries(each.settings)
            .filter(([key]) => !unknown.includes(key))
            .sort(),
          each.state,
          each.version,
        ],
    )
    expect(second).toEqual(first)
    if (!page) continue
    for (const [index, each] of world.consoles.entries()) {
      const last = (await each.call('agentVersions', about)).at(-1)
      const values = last && (await each.call('agentValues', { ...about, version: last.id }))
      expect(withoutNulls(values)).toEqual(withoutNulls(plain(pages[index].settings)))
    }
    if (page.state === 'revoked') continue

    const [one, other] = world.relays.map((relay) => settingsOn(relay, agent))
    // An acceptance whose draft nobody has any more is unknown wherever it is seen, and cannot be sent on.
    if (
      [one, other].some(({ gaps }) => gaps.length > 0) &&
      world.drafts.some(({ isWithdrawn }) => isWithdrawn) &&
      page.unknown.length > 0
    )
      continue
    expect([knownValues(other), page.state]).toEqual([knownValues(one), 'in-sync'])
    for (const [key, { value, source }] of Object.entries(page.settings))
      if (source.from === 'draft') expect(knownValues(one)[key]).toBe(value)
  }
}

/** Whatever the clocks said, a value never outlasts the acceptance that the owner signed in its place. */
export async function expectNothingUndone(world) {
  for (const decision of world.promised.filter((each) => stateOf(world, each) === 'sent')) {
    const draft = world.drafts.find(({ event }) => event.id === decision.id)
    if (draft && new Set(answersTo(world, draft).map(({ first }) => first.id)).size > 1) continue
    const page = await world.consoles[0].call('agent', { key: decision.agent })
    const isContested = (id) => world.promised.filter((each) => each.id === id).length > 1
    for (const { key, id } of decision.replaces)
      if (page.settings[key]?.source.from === 'draft' && !isContested(id))
        expect(page.settings[key].source.id).not.toBe(id)
  }
}
