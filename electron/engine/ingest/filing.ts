import { CHANNEL_DETAILS_KIND } from '../../../shared/node/chat/channels'
import { authTagOf } from '../../../shared/protocol/drafts/attestation'
import { DRAFT_KIND, RESOLUTION_KIND } from '../../../shared/protocol/drafts/envelope'
import {
  DELETION_KIND,
  newestFirst,
  PROFILE_KIND,
  tagValue,
  tagValues,
  type NostrEvent,
} from '../../../shared/protocol/events/event'
import { profileName } from '../../../shared/protocol/events/profile'
import { parseRecord, RECORD_KINDS } from '../../../shared/review/agents/buzz-records'
import type { Store } from '../store/store'
import type { Arrival } from './arrival'
import type { Checked } from './check'
import type { Strangers } from './strangers'

const MOST_DELETION_TARGETS = 1000

/** Knows, for each kind of event, whether it is wanted, whether it is stored already, and where it goes. */
export class Filing {
  constructor(
    readonly store: Store,
    readonly strangers: Strangers,
  ) {}

  /** Decides before any cryptography, so that events nobody asked for cost nothing. */
  wants(arrival: Arrival): boolean {
    const { event, sources } = arrival
    const owner = this.store.owner.pubkey
    // Asking by `#p` also returns the exchanges in which this key is somebody else's agent.
    if (event.kind === DRAFT_KIND)
      return event.pubkey !== owner && (!this.#isFromStranger(arrival) || this.#admitStranger(arrival))
    if (event.kind === RESOLUTION_KIND) return event.pubkey === owner || tagValue(event, 'agent') !== owner
    if (event.kind === DELETION_KIND) return this.#deletionTargets(event).length > 0
    if (event.kind === CHANNEL_DETAILS_KIND) return sources.some(({ self }) => self === event.pubkey)
    if (event.kind !== PROFILE_KIND) return RECORD_KINDS.includes(event.kind) && event.pubkey === owner
    arrival.onlyIfAttested = !this.store.senders.all.has(event.pubkey)
    return !arrival.onlyIfAttested || authTagOf(event)?.[1] === owner
  }

  isStored({ event }: Arrival): boolean {
    const { drafts, records, senders } = this.store
    if (event.kind === DRAFT_KIND || event.kind === RESOLUTION_KIND) return this.#seqOf(event) !== undefined
    if (event.kind === DELETION_KIND) return drafts.hasDeletion(event.id, this.#deletionTargets(event)[0] ?? '')
    if (event.kind !== PROFILE_KIND) return records.has(event.id)
    const held = senders.all.get(event.pubkey)?.profile
    return held !== undefined && newestFirst(held, event) <= 0
  }

  /** Notes who delivered an event that is stored already. Says whether that was news. */
  fileAgain({ event, sources }: Arrival): boolean {
    const { records } = this.store
    if (RECORD_KINDS.includes(event.kind))
      return sources.filter(({ url }) => url !== null && records.addHolder(event.id, url)).length > 0
    const seq = this.#seqOf(event)
    if (seq === undefined) return false
    return this.#sight(seq, sources, event.kind === DRAFT_KIND ? event.pubkey : undefined)
  }

  file(arrival: Arrival, checked: Checked, keys: Record<string, string>): void {
    const { event, sources } = arrival
    const { drafts, senders } = this.store
    const keep = (agent: string, isAttested: boolean): void => {
      const held = senders.all.get(agent)
      if ((isAttested && !held?.isAttested) || (keys[agent] && !held?.key))
        senders.update(agent, { ...(isAttested && { isAttested }), ...(keys[agent] && { key: keys[agent] }) })
    }
    if (checked.is === 'rejected') this.reject(arrival, checked.cause)
    else if (checked.is === 'left-out') {
      if (event.kind === DRAFT_KIND) this.strangers.leaveOut(event.pubkey, event.id)
    } else if (checked.is === 'draft') {
      keep(event.pubkey, checked.isAttested)
      this.#sight(drafts.addDraft(event, checked.opened), sources, event.pubkey)
    } else if (checked.is === 'resolution') {
      keep(checked.agent, checked.status === 'accepted')
      this.#sight(drafts.addResolution(event, checked), sources)
    } else this.#fileSigned(arrival, checked.isAttested)
  }

  reject({ event: { id, kind, pubkey, created_at }, sources }: Arrival, cause: string): void {
    this.store.rejections.add({ id, kind, sender: pubkey, created_at, relay: sources[0]?.url ?? null, cause })
  }

  #fileSigned(arrival: Arrival, isAttested: boolean): void {
    const { event } = arrival
    const { id, created_at, kind, pubkey } = event
    if (kind === DELETION_KIND) this.store.drafts.addDeletion(event, this.#deletionTargets(event))
    else if (kind === CHANNEL_DETAILS_KIND) this.store.channels.add(event)
    else if (kind === PROFILE_KIND) {
      if (!this.isStored(arrival))
        this.store.senders.update(pubkey, { profile: { id, created_at, name: profileName(event), isAttested } })
    } else {
      const record = parseRecord(event)
      if (!record.ok) return this.reject(arrival, record.error)
      this.store.records.add(record.value)
      this.fileAgain(arrival)
    }
  }

  #sight(seq: number, sources: Arrival['sources'], sender?: string): boolean {
    const { relays, senders } = this.store
    const isVouchedNow =
      sender !== undefined && sources.some(({ vouches }) => vouches) && !senders.all.get(sender)?.isVouchedFor
    if (isVouchedNow) senders.update(sender, { isVouchedFor: true })
    return sources.filter(({ url }) => url !== null && relays.addSighting(url, seq)).length > 0 || isVouchedNow
  }

  #seqOf(event: NostrEvent): number | undefined {
    const { drafts } = this.store
    return event.kind === DRAFT_KIND
      ? drafts.get(event.id)?.seq
      : drafts.resolutionSeq(event.id, tagValue(event, 'e') ?? '')
  }

  #isFromStranger({ event, sources }: Arrival): boolean {
    return !sources.some(({ url, vouches }) => vouches || url === null) && !this.strangers.isVerified(event.pubkey)
  }

  #admitStranger(arrival: Arrival): boolean {
    const { event } = arrival
    if (this.isStored(arrival) || this.strangers.admit(event.pubkey, event.id)) return true
    arrival.onlyIfAttested = authTagOf(event)?.[1] === this.store.owner.pubkey
    if (!arrival.onlyIfAttested) this.strangers.leaveOut(event.pubkey, event.id)
    return arrival.onlyIfAttested
  }

  /** A deletion can come before its draft, so all of a verified sender's are kept; of a stranger's, only those that bite. */
  #deletionTargets(event: NostrEvent): string[] {
    const ids = tagValues(event, 'e').slice(0, MOST_DELETION_TARGETS)
    if (event.pubkey === this.store.owner.pubkey)
      return [...ids, ...tagValues(event, 'a').filter((address) => RECORD_KINDS.includes(parseInt(address)))]
    if (this.strangers.isVerified(event.pubkey)) return ids
    const isPending = (draft?: { agent: string; state: string }): boolean =>
      draft?.agent === event.pubkey && draft.state === 'pending'
    return ids.filter((id) => isPending(this.store.drafts.get(id)))
  }
}
