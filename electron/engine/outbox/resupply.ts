import type { ResolutionPayload } from '../../../shared/protocol/drafts/payloads'
import type { NostrEvent } from '../../../shared/protocol/events/event'
import { isPublicKey, sha256Hex } from '../../../shared/protocol/events/signatures'
import { firstSignature, passedOnId } from '../../../shared/protocol/settings/acceptance'
import type { Changed } from '../store/changes'
import type { Exchange } from '../store/settings'
import type { Sending } from './answer-jobs'
import { isAgentUnknown, type Job } from './job'
import { owed, relaysFor } from './routes'
import { isFresh, keepResolution, sealAfter, signResolution } from './signing'

/** A UUID that every computer derives alike. */
const requestIdFor = (id: string): string =>
  sha256Hex(id).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5')

/**
 * Finds what one relay lacks, and sends it again: the owner's notes, and whatever an agent there needs to arrive at
 * the same settings as this console. Nothing of this is saved, since it all follows from the signed events.
 */
export class Resupply {
  readonly #agents: Set<string>
  /** By draft id. Undefined until all of the relay's holdings have been looked through once. */
  #drafts?: Set<string>
  readonly #lacking = new Map<string, { to: Exchange; source: Exchange }>()

  constructor(
    readonly sending: Sending,
    readonly url: string,
  ) {
    this.#agents = new Set(sending.model.store.settings.agents)
  }

  notice({ agents, appeared, drafts }: Changed): void {
    for (const agent of [...agents, ...appeared]) this.#agents.add(agent)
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
    for (const exchange of store.holdings.doubtful(this.url, this.#drafts)) this.#need(exchange, exchange)
    for (const agent of this.#agents) this.#review(agent)
    this.#agents.clear()
    this.#drafts = new Set()
    return [...this.#lacking].map(([id, { to, source }]) => this.#job(id, to, source))
  }

  #review(agent: string): void {
    const { model, relays } = this.sending
    const { store } = model
    for (const [id, { to }] of this.#lacking)
      if (to.agent === agent && store.senders.trust(agent) === 'revoked') this.#lacking.delete(id)
    const settings = store.settings.of(agent)
    if (!settings || agent === store.owner.pubkey || !relaysFor(store, relays.urls, agent).includes(this.url)) return
    for (const id of new Set(Object.values(settings.values).map((setting) => setting?.id ?? ''))) {
      const source = store.settings.exchangeOf(agent, id)
      // Only its sender can read the answer to a draft, so another agent is sent a change of its own.
      if (source) this.#need(source.agent === agent ? source : { id: passedOnId(id), agent }, source)
    }
  }

  #need(to: Exchange, source: Exchange): void {
    if (this.#isNeeded(to)) this.#lacking.set(`again ${to.id}`, { to, source })
  }

  /** False if the agent would find the standing answer on this relay, and could read what it accepts. */
  #isNeeded(to: Exchange): boolean {
    const { model, relays } = this.sending
    const { drafts, holdings, decisions, senders, relays: sightings } = model.store
    const isHeld = ({ seq }: { seq: number }): boolean => sightings.hasDelivered(this.url, seq)
    const [rows, hasDraft] = [drafts.resolutionsOf(to), holdings.hasDraft(this.url, to.id)]
    if ((hasDraft && rows.every(isHeld)) || senders.trust(to.agent) === 'revoked' || !isPublicKey(to.agent))
      return false
    const decision = decisions.answer(to.id)
    if (decision && owed(model.store, relays.urls, decision).includes(this.url)) return false
    const answers = drafts.answersTo(to)
    const copies = answers.filter((each) => isHeld(each) && firstSignature(each).id === firstSignature(answers[0]!).id)
    return !copies.some(({ payload }) => hasDraft || payload.applied || payload.status !== 'accepted')
  }

  /** A copy of the standing answer, which keeps its place in the order. */
  #copy(to: Exchange, source: Exchange): { payload: ResolutionPayload; event?: NostrEvent } | undefined {
    const { drafts, holdings, settings } = this.sending.model.store
    const [standing] = drafts.answersTo(source)
    if (!standing) return undefined
    const { payload } = standing
    const acceptance = settings.acceptance(source)
    const isPassedOn = to.id !== source.id
    if (isPassedOn && acceptance?.agent !== to.agent) return undefined
    const isEnough = !isPassedOn && (!acceptance || payload.applied !== undefined || holdings.hasDraft(this.url, to.id))
    const event = drafts.event(standing.seq)
    if (isEnough && isFresh(event)) return { payload, event }
    if (!isEnough && !acceptance?.request) return undefined

    const { id, created_at: at } = firstSignature(standing)
    const copy = { ...payload, first: { id, at }, ...(!isEnough && { applied: acceptance?.request ?? undefined }) }
    const origin = { kind: 'request', draftId: source.id, sender: source.agent } as const
    return { payload: isPassedOn ? { ...copy, requestId: requestIdFor(to.id), origin, comments: undefined } : copy }
  }

  #job(id: string, to: Exchange, source: Exchange): Job {
    const { model, signer } = this.sending
    const { store } = model
    let payload: ResolutionPayload
    return {
      id,
      agent: to.agent,
      sign: () => {
        const copy = this.#isNeeded(to) ? this.#copy(to, source) : undefined
        const signed = copy && !copy.event ? signResolution(store, signer, to, copy.payload) : undefined
        const event = signed?.ok ? signed.value : copy?.event
        if (!copy || !event) return void this.#lacking.delete(id)
        payload = copy.payload
        return event
      },
      taken: (event) => {
        this.#lacking.delete(id)
        keepResolution(store, to, payload, event, this.url)
      },
      refused: (_, error) => isAgentUnknown(error),
    }
  }
}
