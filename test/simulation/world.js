// Two computers of one owner, two relays and two agents. Each method is one step of a schedule.
import { vi } from 'vitest'
import { nowSeconds } from '../../shared/protocol/base/time'
import { identityOf, signEvent } from '../../shared/protocol/events/signatures'
import { settingsOn } from '../engine/world'
import { TestConsole } from '../support/engine'
import { newAgent } from '../support/people'
import { byClock } from './clocks'
import { SimulatedRelay, simulatedNetwork } from './network'

// Event ids set the order within a second, so keys, request ids and nonces are all fixed by the schedule.
const identity = (byte) => identityOf(new Uint8Array(32).fill(byte))
const owner = identity(1)
export const agents = [2, 3].map((byte) => newAgent(owner, { identity: identity(byte) }))
const NAMES = ['Agent A', 'Agent B']

function seededRandom(seed) {
  let state = seed >>> 0
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32
}

function newComputer(urls, network, random) {
  const computer = new TestConsole(owner, urls, network)
  const { open, call } = computer
  computer.clock = { offsetMs: 0 }
  computer.open = () => byClock(computer.clock, () => open.call(computer))
  computer.call = (...args) => byClock(computer.clock, () => call(...args))
  computer.checkDelayMs = () => random() * 400
  return computer
}

export class World {
  /** Each has `event`, `agent`, the relays that hold it, and `isWithdrawn`. */
  drafts = []
  /** Decisions that a console said were saved, each with `who` made it and the acceptances that it was to replace. */
  promised = []
  closedUntil = [0, 0]
  #valueCount = 0

  constructor({ dice, hasBuzzRecords, steps: _, ...habits }) {
    const random = seededRandom(dice)
    vi.spyOn(Math, 'random').mockImplementation(random)
    const nonces = seededRandom(~dice)
    vi.spyOn(crypto, 'getRandomValues').mockImplementation((bytes) => {
      for (const index of bytes.keys()) bytes[index] = nonces() * 256
      return bytes
    })
    const urls = ['ws://one.test', 'ws://two.test']
    this.relays = urls.map((url) => Object.assign(new SimulatedRelay(url, random), habits))
    const network = simulatedNetwork(this.relays, random)
    this.consoles = [0, 1].map(() => newComputer(urls, network, random))
    this.hasBuzzRecords = hasBuzzRecords
    if (hasBuzzRecords)
      this.#record(30177, agents[1].pubkey, { name: NAMES[1], persona_id: 'b', respond_to: 'owner-only' })
    this.editInBuzz()
  }

  #newValue = () => `value ${this.#valueCount++}`
  #open = (who) => who.filter((index) => !this.closedUntil[index])

  #record(kind, slug, content) {
    const head = this.relays[0].events.find((event) => event.kind === kind)
    const created_at = Math.max(nowSeconds(), (head?.created_at ?? 0) + 1)
    this.relays[0].store(signEvent({ kind, tags: [['d', slug]], content: JSON.stringify(content), created_at }, owner))
  }

  #draft(agent, request, relays, options) {
    const requestId = `request ${this.drafts.length}`
    const event = agents[agent].draft(request, { requestId, extraTags: [agents[agent].authTag], ...options })
    this.drafts.push({ event, agent: agents[agent], relays })
    for (const relay of relays) relay.deliver(event)
    return event
  }

  /** `changes` are what the owner was shown. */
  #promise(who, result, changes = []) {
    if (!result.ok) return
    const replaces = changes.flatMap(({ key, current }) => (current ? [{ key, id: current.source.id }] : []))
    for (const view of this.consoles[who].latest.decisions.filter(({ batch }) => batch === result.value.batch))
      this.promised = [
        ...this.promised.filter((old) => old.who !== who || old.id !== view.id),
        { ...view, who, replaces: view.verdict === 'accepted' ? replaces : [] },
      ]
  }

  async #sign(who, agent, values, origin) {
    const request = { agent: agents[agent].pubkey, values, origin }
    const preview = await this.consoles[who].call('previewChange', request)
    if (!preview) return
    const signed = await this.consoles[who].call('signChange', { ...request, ...preview, reason: '', confirmed: true })
    for (const change of preview.changes) this.#promise(who, signed, preview.changes.length === 1 ? [change] : [])
  }

  send({ agent, isAboutOther, to, backdate, setting, burst }) {
    for (let i = 0; i < burst; i++) {
      const request = setting.startsWith('file:')
        ? { path: setting.slice(5), content: this.#newValue() }
        : { agentName: NAMES[isAboutOther ? 1 - agent : agent], [setting]: this.#newValue() }
      const relays = to.map((index) => this.relays[index])
      this.#draft(agent, request, relays, { at: nowSeconds() - backdate, channelId: `channel ${i}` })
    }
  }

  /** A third computer, whose acceptances carry no order. */
  acceptWithOldRelease({ agent, relay, aheadSeconds }) {
    const draft = this.#draft(agent, { agentName: NAMES[agent], model: this.#newValue() }, [this.relays[relay]])
    this.relays[relay].deliver(agents[agent].answer(draft, 'accepted', { at: nowSeconds() + aheadSeconds }))
  }

  editInBuzz() {
    if (this.hasBuzzRecords)
      this.#record(30175, 'b', { display_name: NAMES[1], system_prompt: 'Be brief.', model: this.#newValue() })
  }

  async decide({ who, row, verdict }) {
    for (const index of this.#open(who)) {
      const computer = this.consoles[index]
      const { rows } = computer.latest.queue
      if (rows.length === 0) continue
      const { changes } = await computer.review(rows[row % rows.length])
      const choice = { reason: `console ${index}`, confirmed: true }
      this.#promise(index, await computer.decide(rows[row % rows.length], verdict, choice), changes)
    }
  }

  async change({ who, agent, setting }) {
    for (const index of this.#open(who))
      await this.#sign(index, agent, { [setting]: this.#newValue() }, { kind: 'edit' })
  }

  async restore({ who, agent, version }) {
    for (const index of this.#open(who)) {
      const about = { agent: agents[agent].pubkey }
      const versions = await this.consoles[index].call('agentVersions', about)
      const id = versions[version % versions.length]?.id
      const values = id && (await this.consoles[index].call('agentValues', { ...about, version: id }))
      if (values) await this.#sign(index, agent, values, { kind: 'restore', version: id })
    }
  }

  async revoke({ who, agent, isSure }) {
    for (const index of this.#open(who)) {
      this.#promise(index, await this.consoles[index].call('revoke', { agent: agents[agent].pubkey, replace: false }))
      if (!isSure) await this.undo({ who: index })
    }
  }

  async undo({ who }) {
    const last = this.promised.findLast((decision) => decision.who === who)
    if (!last || this.closedUntil[who]) return
    const undone = await this.consoles[who].call('undo', { batch: last.batch })
    const isGone = ({ id }) => !this.consoles[who].latest.decisions.some((view) => view.id === id)
    for (const decision of this.promised)
      if (undone.ok && decision.who === who && isGone(decision)) decision.isUndone = true
  }

  /** An answered draft is taken off its relays, as Buzz allows, so its agent can no longer read what was accepted. */
  withdraw({ row }) {
    const draft = this.drafts[row % this.drafts.length]
    if (!draft) return
    draft.isWithdrawn = true
    const deletion = draft.agent.withdraw(draft.event)
    for (const relay of draft.relays) {
      if (relay.answersTo(draft.event).length > 0) relay.events = relay.events.filter((event) => event !== draft.event)
      relay.deliver(deletion)
    }
  }

  async restart({ who, awaySeconds }) {
    if (!this.closedUntil[who]) await this.consoles[who].close()
    this.closedUntil[who] = Date.now() + awaySeconds * 1000
    await this.wait({ seconds: 0 })
  }

  setClock({ who, offsetSeconds }) {
    this.consoles[who].clock.offsetMs = offsetSeconds * 1000
  }

  outage({ relay, seconds }) {
    this.relays[relay].downUntil = Date.now() + seconds * 1000
    this.relays[relay].cutAll()
  }

  silence({ relay }) {
    for (const client of this.relays[relay].clients) client.isSilent = true
  }

  stall({ relay, seconds }) {
    this.relays[relay].stalledUntil = Date.now() + seconds * 1000
    this.relays[relay].cutAll()
  }

  throttle({ relay, seconds }) {
    this.relays[relay].throttledUntil = Date.now() + seconds * 1000
  }

  async wait({ seconds }) {
    await vi.advanceTimersByTimeAsync(seconds * 1000)
    for (const [who, until] of this.closedUntil.entries()) {
      if (!until || until > Date.now()) continue
      this.closedUntil[who] = 0
      await this.consoles[who].open()
    }
  }

  /** Each agent reads each relay, and says so there. */
  async report() {
    for (const relay of this.relays) for (const agent of agents) relay.store(agent.report(settingsOn(relay, agent)))
    await this.wait({ seconds: 20 })
  }

  /** No restart and no reconnection is forced: the consoles have to recover by themselves. */
  async heal() {
    for (const relay of this.relays) relay.heal()
    for (const who of [0, 1]) this.setClock({ who, offsetSeconds: 0 })
    this.closedUntil = this.closedUntil.map((until) => until && 1)
    await this.wait({ seconds: 0 })
    await this.wait({ seconds: 1100 })
    await this.report()
    await this.report()
    for (let i = 0; i < 20 && this.consoles.some(({ latest }) => latest.sync.phase !== 'up-to-date'); i++)
      await this.wait({ seconds: 1 })
  }
}
