import { setMaxListeners } from 'node:events'
import { canonicalUuid } from '../../shared/protocol/drafts/channel'
import { DRAFT_KIND } from '../../shared/protocol/drafts/envelope'
import type { DraftPayload } from '../../shared/protocol/drafts/payloads'
import { DELETION_KIND, expiryOf } from '../../shared/protocol/events/event'
import type { Activity } from './activity'
import { describe, stateOf } from './describe'
import type { DraftEntry } from './draft-book'
import { AgentError, UNKNOWN_REQUEST } from './errors'
import type { LiveFeed } from './live-feed'
import { readUuid } from './proposal'
import type { Reporter } from './reporter'
import type { RevocationGuard } from './revocation'
import type { Sync } from './sync'
import type { Draft, DraftRef, ListOptions } from './types'
import { throughOutages } from './waiting'

type Parts = { sync: Sync; feed: LiveFeed; activity: Activity; reporter: Reporter; guard: RevocationGuard }

/** What has become of drafts that were sent. */
export class Verdicts {
  constructor(
    readonly parts: Parts,
    readonly warn: (message: string) => void,
  ) {}

  async list({ channelId, pendingOnly, limit = Infinity, signal }: ListOptions): Promise<Draft[]> {
    const { sync } = this.parts
    const { memory } = sync
    const channel = channelId === undefined ? undefined : readUuid(channelId, 'channel')
    const isSought = (payload: DraftPayload): boolean => !channel || canonicalUuid(payload.channelId) === channel
    const entries: DraftEntry[] = []
    if (pendingOnly) {
      await Promise.all([sync.readDrafts(signal), sync.readAnswers({ signal })])
      for (const draft of memory.pendingDrafts) if (isSought(draft.payload)) entries.push(draft)
    } else {
      const isEnough = (served: ReadonlyMap<string, number>): boolean =>
        served.size >= limit && [...served.keys()].filter((id) => memory.book.draft(id, isSought)).length >= limit
      await sync.readNewestDrafts(isEnough, signal)
      memory.loadNewestDrafts(channel ? Infinity : limit)
      for (const draft of memory.book.drafts(isSought)) if (entries.push(draft) >= limit) break
    }
    const served = await sync.lookUp(entries, signal)
    const drafts = entries.map((entry) => describe(memory.book, entry, served.has(entry.id)))
    return drafts.filter(({ status }) => !pendingOnly || status === 'pending').slice(0, limit)
  }

  async status(ref: DraftRef, signal?: AbortSignal): Promise<Draft> {
    const { sync } = this.parts
    const entry = await sync.find(ref, signal)
    if (!entry) throw new AgentError('user_error', UNKNOWN_REQUEST)
    return this.#handOut(entry, (await sync.lookUp([entry], signal)).has(entry.id))
  }

  async wait(ref: DraftRef, signal?: AbortSignal): Promise<Draft> {
    const { sync, feed, guard } = this.parts
    const { book } = sync.memory
    // Hundreds of waits may share one signal, which Node would take for a leak.
    if (signal) setMaxListeners(0, signal)
    const patiently = <T>(attempt: () => Promise<T>): Promise<T> => throughOutages(attempt, this.warn, signal)
    let entry = feed.draftsOnRelay && (typeof ref === 'string' ? book.newestWith(ref) : book.draft(ref.eventId))
    if (!entry) {
      const first = await patiently(() => this.status(ref, signal))
      if (first.status !== 'pending') return first
      entry = book.draft(first.eventId) as DraftEntry
    }
    const draft = entry
    for await (const onRelay of feed.listen(signal, () => (expiryOf(draft) ?? Infinity) * 1000)) {
      const isOpen = (): boolean => stateOf(book, draft) === 'pending'
      if (isOpen() && !onRelay.has(draft.id) && (await patiently(() => sync.lookUp([draft], signal))).has(draft.id))
        onRelay.add(draft.id)
      if (!isOpen() || !onRelay.has(draft.id)) return this.#handOut(draft, onRelay.has(draft.id))
      // The owner's console sets a revoked key's drafts aside, so no verdict would come.
      guard.checkOwnersWord()
    }
    throw signal?.reason
  }

  async withdraw(ref: DraftRef, signal?: AbortSignal): Promise<Draft> {
    const { sync, feed } = this.parts
    const { relay, memory } = sync
    const before = await this.status(ref, signal)
    // A draft that this relay does not serve may have reached the owner all the same.
    if (before.status !== 'pending' && before.status !== 'missing') return before
    const tags = [
      ['e', before.eventId],
      ['k', String(DRAFT_KIND)],
    ]
    const deletion = memory.signer.sign({ kind: DELETION_KIND, tags })
    try {
      await relay.ask({ signal }, (requests) => requests.publish(deletion))
    } catch (error) {
      // The relay refuses if the owner's answer, or another withdrawal, came in between.
      const after = await this.status(before, signal)
      if (after.status === 'pending') throw error
      return after
    }
    memory.keep([deletion])
    feed.announce()
    const stored = await relay.ask({ signal }, (requests) => sync.readWithdrawals(requests, [before.eventId]))
    const after = await this.status(before, signal)
    if (stored.size === 0 && !after.resolution)
      this.warn('This relay does not keep withdrawals, so the owner may still see the draft, and accept it.')
    return after
  }

  #handOut(entry: DraftEntry, isOnRelay: boolean): Draft {
    const { sync, activity, reporter } = this.parts
    const draft = describe(sync.memory.book, entry, isOnRelay)
    if (activity.noteVerdictRead(draft, () => sync.memory.folded)) reporter.reportSoon()
    return draft
  }
}
