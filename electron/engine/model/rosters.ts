import { remembered } from '../../../shared/protocol/base/collections'
import { decisionTimeMs } from '../../../shared/protocol/settings/acceptance'
import { fold, noSettings, type Settings } from '../../../shared/protocol/settings/fold'
import { NOT_YET_SIGNED, Roster } from '../../../shared/review/agents/roster'
import type { Store } from '../store/store'

/** Far above any signed order, with room for each decision's serial number. */
const UNSIGNED_ORDER = 2 ** 52

/** The roster as signed, and as it will be once the outbox is sent. Each is built when first asked for. */
export class Rosters {
  #signed?: Roster
  #expected?: Roster
  readonly #skeletons = new Map<string, string>()
  /** The ids of the acceptances that `expected` counts in. */
  #unsent = new Set<string>()

  constructor(readonly store: Store) {
    store.changes.listen(({ agents, records, decisions }) => {
      const bearsOnSettings = (id: string): boolean => this.#unsent.has(id) !== this.#isUnsentAcceptance(id)
      if (agents.size > 0 || records) this.#signed = this.#expected = undefined
      else if ([...decisions].some(bearsOnSettings)) this.#expected = undefined
    })
  }

  get signed(): Roster {
    return (this.#signed ??= this.#build(new Map()))
  }

  /** Reviews use this one, so that a second draft is diffed against the one that was just accepted. */
  get expected(): Roster {
    if (this.#expected) return this.#expected
    const { decisions, settings } = this.store
    const changed = new Map<string, Settings>()
    this.#unsent = new Set(decisions.table.keys.filter((id) => this.#isUnsentAcceptance(id)))
    for (const { id, serial, payload, reviewed } of [...this.#unsent].flatMap((each) => decisions.answer(each) ?? [])) {
      const agent = payload.agentPubkey ?? ''
      const { values, gaps } = settings.of(agent) ?? noSettings()
      const rank = { id, order: UNSIGNED_ORDER + serial, decidedAtMs: decisionTimeMs(payload), at: NOT_YET_SIGNED }
      fold(
        remembered(changed, agent, () => ({ values: { ...values }, gaps })),
        { ...rank, agent, request: reviewed?.request ?? null },
      )
    }
    return (this.#expected = changed.size === 0 ? this.signed : this.#build(changed))
  }

  #isUnsentAcceptance(id: string): boolean {
    const answer = this.store.decisions.answer(id)
    return answer?.state === 'waiting' && answer.reviewed !== undefined
  }

  #build(changed: Map<string, Settings>): Roster {
    const { records, senders, owner, settings: stored } = this.store
    const settings = new Map([...stored.agents.map((agent) => [agent, stored.of(agent)!] as const), ...changed])
    settings.delete(owner.pubkey)
    const added = new Map<string, string | null>()
    const revoked = new Set<string>()
    for (const [pubkey, facts] of senders.all) {
      if (facts.added) added.set(pubkey, facts.added.name)
      if (facts.revoked) revoked.add(pubkey)
    }
    const standing = records.standing().map((record) => ({ ...record, isOutranked: records.isOutranked(record) }))
    return new Roster({ records: standing, settings, added, revoked, skeletons: this.#skeletons })
  }
}
