import { withAcceptance } from '../../../shared/protocol/settings/settings'
import { Roster } from '../../../shared/review/agents/roster'
import type { Outbox } from '../outbox/outbox'
import type { Store } from '../store/store'

/** Later than any record, so that an acceptance in the outbox is the current value. */
export const NOT_YET_SIGNED = Number.MAX_SAFE_INTEGER

/** The roster as signed, and as it will be once the outbox is sent. Each is built when first asked for. */
export class Rosters {
  #signed?: Roster
  #expected?: Roster

  constructor(
    readonly store: Store,
    readonly outbox: Outbox,
  ) {}

  forget(): void {
    this.#signed = this.#expected = undefined
  }

  get signed(): Roster {
    return (this.#signed ??= this.#build(this.store.configurations.all))
  }

  /** Reviews use this one, so that a second draft is diffed against the one that was just accepted. */
  get expected(): Roster {
    if (this.#expected) return this.#expected
    const configurations = new Map(this.store.configurations.all)
    let isSame = true
    for (const { draftId, decidedAtMs, reviewed, state, payload } of this.outbox.all) {
      const agent = payload.agentPubkey
      if (state !== 'waiting' || !reviewed || !agent) continue
      const acceptance = { draftId, agent, request: reviewed.request, at: NOT_YET_SIGNED, decidedAtMs }
      configurations.set(agent, withAcceptance(configurations.get(agent) ?? {}, acceptance))
      isSame = false
    }
    return (this.#expected = isSame ? this.signed : this.#build(configurations))
  }

  #build(all: Store['configurations']['all']): Roster {
    const { records, senders, owner } = this.store
    const configurations = new Map(all)
    configurations.delete(owner.pubkey)
    const attested = new Map<string, string | null>()
    for (const [pubkey, { added }] of senders.all) if (added) attested.set(pubkey, added.name)
    return new Roster({ records: records.standing(), configurations, attested })
  }
}
