import { channelIdsOf, describeChannels, type ChannelDetails } from '../../../shared/node/chat/channels'
import { fetchByAuthors, newestValid } from '../../../shared/node/chat/discovery'
import { askEach, promptly, type RelayFailure, type Reach } from '../../../shared/node/chat/relays'
import { conversationId } from '../../../shared/api/chat'
import type { RelayConnection } from '../../../shared/node/relay/connection'
import { isAttestedBy } from '../../../shared/protocol/drafts/attestation'
import { PROFILE_KIND, type NostrEvent } from '../../../shared/protocol/events/event'
import type { RelayError } from '../../../shared/node/relay/relay-error'
import type { Store } from '../store/store'

/** Just under a minute, so that a screen which asks once a minute finds it stale each time. */
export const FRESH_MS = 55_000

type Parts = {
  store: Pick<Store, 'chat' | 'writeReplaceable' | 'profiles' | 'owner'>
  reach: Reach
  signal: AbortSignal
  onChange(): void
}
type Asking = { atMs: number; done: Promise<void> }

/** What relays say of bots and channels. Stored answers are served while newer ones are fetched. */
export class Directory {
  /** By relay, the ids of the channels that list the owner as a member. */
  readonly memberships = new Map<string, string[]>()
  /** By conversation id. */
  readonly channels = new Map<string, ChannelDetails>()
  readonly #asked = new Map<string, Asking>()
  readonly #failures = new Map<string, RelayError>()
  readonly #answeredAbout = new Set<string>()
  #staleBeforeMs = 0

  constructor(readonly parts: Parts) {}

  event(pubkey: string, kind: number): NostrEvent | undefined {
    return this.parts.store.chat.listing(pubkey, kind)?.event
  }

  /** An older or invalid event never replaces the stored one. */
  add(event: NostrEvent): void {
    const { pubkey, kind, content } = event
    const { profiles, owner } = this.parts.store
    if (kind === PROFILE_KIND) return profiles.add(event, !profiles.isStale(event) && isAttestedBy(event, owner.pubkey))
    const held = this.parts.store.chat.listing(pubkey, kind)
    if (newestValid(held ? [held.event, event] : [event], kind, pubkey) !== event) return
    const change = { changedAt: event.created_at, previous: held?.event.content ?? null }
    this.parts.store.chat.saveListing({ ...(held?.event.content === content ? held : change), event })
  }

  /** Those of these relays that failed when they were last asked. */
  failuresOf(urls: string[]): RelayFailure[] {
    return [...new Set(urls)].flatMap((url) =>
      this.#failures.has(url) ? [{ url, error: this.#failures.get(url)! }] : [],
    )
  }

  /** Until some relay has answered, the absence of an event says nothing. */
  wasAskedAbout(pubkey: string): boolean {
    return this.#answeredAbout.has(pubkey)
  }

  expire(): void {
    this.#staleBeforeMs = Date.now()
  }

  /** An answer counts as fresh only for later questions on the same `topic`. */
  async fetch(
    urls: string[],
    kinds: number[],
    pubkeys: string[],
    freshMs = FRESH_MS,
    topic = String(kinds),
  ): Promise<void> {
    const ask = async (connection: RelayConnection, stale: string[]): Promise<void> => {
      const events = await fetchByAuthors(connection, kinds, stale)
      for (const pubkey of stale) this.#answeredAbout.add(pubkey)
      if (!this.parts.signal.aborted)
        this.parts.store.writeReplaceable(() => events.forEach((event) => this.add(event)))
    }
    await Promise.all([...new Set(urls)].map((url) => this.#askOnce(url, topic, pubkeys, freshMs, ask)))
  }

  fetchChannels(relay: string, ids: string[], freshMs = FRESH_MS): Promise<void> {
    return this.#askOnce(relay, 'channel', ids, freshMs, async (connection, stale) => {
      for (const details of await describeChannels(connection, stale))
        this.channels.set(conversationId({ kind: 'channel', channel: details.id, relay }), details)
    })
  }

  fetchMemberships(relay: string, pubkey: string, freshMs: number): Promise<void> {
    return this.#askOnce(relay, 'memberships', [pubkey], freshMs, async (connection) => {
      this.memberships.set(relay, await channelIdsOf(connection, pubkey))
    })
  }

  /** Asks about the subjects that this relay was not asked about lately, and waits for the answers to all of them. */
  async #askOnce(
    url: string,
    topic: string,
    subjects: string[],
    freshMs: number,
    ask: (connection: RelayConnection, stale: string[]) => Promise<void>,
  ): Promise<void> {
    const keyOf = (subject: string): string => `${url} ${topic} ${subject}`
    const freshFromMs = Math.max(Date.now() - freshMs, this.#staleBeforeMs)
    const stale = [...new Set(subjects)].filter(
      (subject) => (this.#asked.get(keyOf(subject))?.atMs ?? -1) <= freshFromMs,
    )
    if (stale.length > 0) {
      const asking = askEach([url], () => promptly(this.parts.reach(url, (connection) => ask(connection, stale))))
      const done = asking.then(({ failures: [failure] }) => {
        if (failure) this.#failures.set(url, failure.error)
        else this.#failures.delete(url)
        this.parts.onChange()
      })
      for (const subject of stale) this.#asked.set(keyOf(subject), { atMs: Date.now(), done })
    }
    await Promise.all(subjects.map((subject) => this.#asked.get(keyOf(subject))?.done))
  }
}
