import { FIELDS } from '../../../shared/protocol/drafts/fields'
import type { NostrEvent } from '../../../shared/protocol/events/event'
import { isPublicKey } from '../../../shared/protocol/events/signatures'
import { inAcceptedOrder } from '../../../shared/protocol/settings/acceptance'
import { gapOver } from '../../../shared/protocol/settings/fold'
import type { Changed } from '../store/changes'
import type { Sending } from './answer-jobs'
import { isAgentUnknown, type Job } from './job'
import { destinationOf, lackingCopy, mayLack, type Destination, type Copy } from './lacking'
import { owed, relaysFor } from './routes'
import { isFresh, keepResolution, sealAfter, signResolution } from './signing'

/**
 * Finds what one relay lacks, and sends it again: the owner's notes, and whatever an agent there needs to arrive at
 * the same settings as this console. Nothing of this is saved, since it all follows from the signed events.
 */
export class Resupply {
  /** Agents to look at, and those that have been found to use this relay. */
  readonly #agents: Set<string>
  readonly #served = new Set<string>()
  /** By draft id. Undefined until all of the relay's holdings have been looked through once. */
  #drafts?: Set<string>
  readonly #lacking = new Map<string, Destination>()

  constructor(
    readonly sending: Sending,
    readonly url: string,
  ) {
    this.#agents = new Set(sending.model.store.settings.agents)
  }

  notice({ agents, appeared, drafts }: Changed): void {
    for (const agent of agents) this.#agents.add(agent)
    for (const agent of appeared) if (!this.#served.has(agent)) this.#agents.add(agent)
    if (this.#drafts) for (const id of drafts) this.#drafts.add(id)
  }

  noteJobs(): Job[] {
    const { model, signer } = this.sending
    const { notes } = model.store
    return notes.lackingOn(this.url).flatMap((slot): Job[] => {
      const held = notes.table.get(slot)
      if (!held) return []
      const isSendable = isFresh(held.event) && held.event.created_at === held.latestAt
      const sign = (): NostrEvent => (isSendable ? held.event : sealAfter(held, held.note, signer))
      return [{ id: slot, sign, taken: (event) => notes.add(event, held.note, [this.url]), refused: () => false }]
    })
  }

  /** Call it only when every acceptance has been folded in. */
  settingJobs(): Job[] {
    const { store } = this.sending.model
    for (const exchange of store.holdings.doubtful(this.url, this.#drafts)) this.#consider(exchange)
    const answered = [...(this.#drafts ?? [])].filter((id) => store.history.agentAnsweredUnder(id))
    for (const agent of answered.flatMap((id) => store.history.partiesTo(id))) this.#agents.add(agent)
    for (const agent of this.#agents) this.#review(agent)
    this.#agents.clear()
    this.#drafts = new Set()
    return [...this.#lacking.values()].map((to) => this.#job(to))
  }

  #review(agent: string): void {
    const { model, relays } = this.sending
    const { store } = model
    const settings = store.settings.of(agent)
    this.#served.delete(agent)
    if (!settings || agent === store.owner.pubkey || !relaysFor(store, relays.urls, agent).includes(this.url)) return
    this.#served.add(agent)
    // Without the acceptance that puts a value in doubt, the agent would take that value for the current one.
    const gaps = FIELDS.map((field) => settings.values[field] && gapOver(settings, field))
    const ranks = [...gaps, ...Object.values(settings.values)].filter((each) => each !== undefined)
    // Oldest first, for an agent that goes by the date of each signature, as release 0.1.0 does.
    for (const id of new Set(ranks.sort(inAcceptedOrder).map((each) => each.id)))
      this.#consider(destinationOf(store, agent, id))
  }

  #consider(to: Destination): void {
    if (mayLack(this.sending.model.store, this.url, to))
      this.#lacking.set(to.id, { ...this.#lacking.get(to.id), ...to })
  }

  #copyFor(to: Destination): Copy | undefined {
    const { model, relays } = this.sending
    const { store } = model
    const decision = store.decisions.answer(to.id)
    const isInOutbox = decision && owed(store, relays.urls, decision).includes(this.url)
    if (isInOutbox || store.senders.trust(to.agent) === 'revoked' || !isPublicKey(to.agent)) return undefined
    return lackingCopy(store, this.url, to)
  }

  #job(to: Destination): Job {
    const { model, signer } = this.sending
    const { store } = model
    let copy: Copy | undefined
    return {
      id: `again ${to.id}`,
      agent: to.agent,
      sign: () => {
        copy = this.#copyFor(to)
        const signed = copy && !copy.event ? signResolution(store, signer, to, copy.payload) : undefined
        const event = signed?.ok ? signed.value : copy?.event
        if (!event) this.#lacking.delete(to.id)
        return event
      },
      taken: (event) => {
        this.#lacking.delete(to.id)
        if (copy) keepResolution(store, to, copy.payload, event, this.url)
      },
      refused: (_, error) => isAgentUnknown(error),
    }
  }
}
