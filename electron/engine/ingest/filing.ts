import { CHANNEL_DETAILS_KIND } from '../../../shared/protocol/drafts/channel'
import { purposeOf } from '../../../shared/protocol/control/app-data'
import { DRAFT_KIND, DRAFT_KINDS } from '../../../shared/protocol/drafts/envelope'
import { DELETION_KIND, PROFILE_KIND, tagValue, tagValues } from '../../../shared/protocol/events/event'
import { parseRecord, RECORD_KINDS } from '../../../shared/review/agents/buzz-records'
import type { Store } from '../store/store'
import type { Checked } from './check'
import type { Incoming, Source } from './source'
import type { Strangers } from './strangers'

const MOST_DELETION_TARGETS = 1000

/** What became of an event: the result of its checks, or the reason that it needed none. */
export type Finding = Checked | { is: 'copy' | 'unwanted' }

const urlsOf = ({ url }: Source): string[] => (url === null ? [] : [url])

/** Knows, for each kind of event, whether it is stored already, and where it goes. */
export class Filing {
  constructor(
    readonly store: Store,
    readonly strangers: Strangers,
    readonly owner: string,
  ) {}

  isStored(incoming: Incoming): boolean {
    const { drafts, records, profiles, notes, reports } = this.store
    const { event, source } = incoming
    if (DRAFT_KINDS.includes(event.kind)) return this.#seqOf(incoming) !== undefined
    if (event.kind === DELETION_KIND) return drafts.hasDeletion(event.id, this.deletionTargets(incoming)[0] ?? '')
    if (event.kind === PROFILE_KIND) return profiles.isStale(event)
    const purpose = purposeOf(event)
    if (!purpose) return records.has(event.id)
    return purpose === 'report' ? reports.isStale(event, urlsOf(source)) : notes.known(event) !== undefined
  }

  /** A deletion can come before its draft, so all of a verified sender's are kept; of a stranger's, only those that bite. */
  deletionTargets({ event, source }: Incoming): string[] {
    const ids = tagValues(event, 'e').slice(0, MOST_DELETION_TARGETS)
    if (event.pubkey === this.owner)
      return [...ids, ...tagValues(event, 'a').filter((address) => RECORD_KINDS.includes(parseInt(address)))]
    if (source.url === null || this.strangers.isVerified(event.pubkey)) return ids
    return ids.filter((id) => {
      const draft = this.store.drafts.get(id)
      return draft?.agent === event.pubkey && draft.state === 'pending'
    })
  }

  /** `keys` are the conversation keys that the checks used, where they are not stored yet. */
  file(incoming: Incoming, outcome: Finding, keys?: ReadonlyMap<string, Uint8Array>): void {
    const { event, source } = incoming
    const { drafts, senders, notes, reports, rejections, relays } = this.store
    const urls = urlsOf(source)
    const keep = (agent: string, isAttested: boolean): void => {
      const held = senders.all.get(agent)
      const key = held?.key ? undefined : keys?.get(agent)
      if (key || (isAttested && !held?.isAttested))
        senders.update(agent, {
          ...(isAttested && { isAttested }),
          ...(key && { key: Buffer.from(key).toString('hex') }),
        })
    }

    if (outcome.is === 'rejected') {
      const { id, kind, pubkey: sender, created_at } = event
      rejections.add({ id, kind, sender, created_at, relay: source.url, cause: outcome.cause, step: outcome.step })
    }
    if (outcome.is === 'rejected' || outcome.is === 'unwanted' || outcome.is === 'left-out') {
      if (source.url !== null && DRAFT_KINDS.includes(event.kind) && tagValues(event, 'p').includes(this.owner))
        relays.addUnkept(source.url, event, { isLeftOut: outcome.is === 'left-out' })
      return
    }
    // One event can be under way twice: from two relays, or with two valid signatures.
    if (outcome.is === 'copy' || this.isStored(incoming)) return this.#fileAgain(incoming)

    if (outcome.is === 'draft') {
      keep(event.pubkey, outcome.isAttested)
      this.#sight(incoming, drafts.addDraft(event, outcome.opened), 'addFirstSighting')
    } else if (outcome.is === 'resolution') {
      keep(outcome.agent, outcome.status === 'accepted')
      this.#sight(incoming, drafts.addResolution(event, outcome), 'addFirstSighting')
    } else if (outcome.is === 'report') {
      keep(event.pubkey, outcome.isAttested)
      reports.add(event, outcome.report, urls)
    } else if (outcome.is === 'note') notes.add(event, outcome.note, urls)
    else if (outcome.is === 'signed') this.#fileSigned(incoming, outcome.isAttested)
  }

  /** Notes who delivered an event that is stored already. */
  #fileAgain(incoming: Incoming): void {
    const { event, source } = incoming
    const seq = DRAFT_KINDS.includes(event.kind) ? this.#seqOf(incoming) : undefined
    const note = purposeOf(event) && this.store.notes.known(event)
    if (seq !== undefined) this.#sight(incoming, seq, 'addSighting')
    else if (note) this.store.notes.add(event, note, urlsOf(source))
    else if (source.url !== null && RECORD_KINDS.includes(event.kind))
      this.store.records.addHolder(event.id, source.url)
  }

  #fileSigned(incoming: Incoming, isAttested: boolean): void {
    const { event } = incoming
    const { kind } = event
    if (kind === DELETION_KIND) this.store.drafts.addDeletion(event, this.deletionTargets(incoming))
    else if (kind === CHANNEL_DETAILS_KIND) this.store.channels.add(event)
    else if (kind === PROFILE_KIND) this.store.profiles.add(event, isAttested)
    else {
      const record = parseRecord(event)
      if (!record.ok) return this.file(incoming, { is: 'rejected', step: 'content', cause: record.error })
      this.store.records.add(record.value)
      this.#fileAgain(incoming)
    }
  }

  #sight({ event, source: { url, vouches } }: Incoming, seq: number, how: 'addFirstSighting' | 'addSighting'): void {
    const { relays, senders } = this.store
    if (url === null) return
    relays[how](url, seq)
    if (event.kind !== DRAFT_KIND) return
    if (!vouches) relays.takeBack(url, event.pubkey, event.id)
    else if (!senders.all.get(event.pubkey)?.isVouchedFor) senders.update(event.pubkey, { isVouchedFor: true })
  }

  #seqOf({ event }: Incoming): number | undefined {
    const { drafts } = this.store
    return event.kind === DRAFT_KIND
      ? drafts.get(event.id)?.seq
      : drafts.resolutionSeq(event.id, tagValue(event, 'e') ?? '')
  }
}
