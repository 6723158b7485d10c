import { setImmediate as nextTurn } from 'node:timers/promises'
import { readAndListen } from '../../../shared/node/chat/relays'
import { BACKDATING_SECONDS, GIFT_WRAP_KIND, unwrap } from '../../../shared/protocol/chat/gift-wrap'
import { CHANNEL_MESSAGE_KIND, othersIn, type Message } from '../../../shared/protocol/chat/messages'
import type { RelayConnection, Subscription } from '../../../shared/node/relay/connection'
import { PUBLISH_WINDOW_SECONDS, type NostrEvent } from '../../../shared/protocol/events/event'
import { RelayError } from '../../../shared/node/relay/relay-error'
import { verifyEvent } from '../../../shared/protocol/events/signatures'
import type { Signer } from '../../../shared/protocol/events/signer'
import { isWriteFailure } from '../../../shared/node/sqlite/database'
import { nowSeconds } from '../../../shared/protocol/base/time'
import { WRAPS } from '../store/chat'
import type { Store } from '../store/store'
import type { Rooms } from './rooms'

/** How far back a conversation is read the first time. */
const HISTORY_SECONDS = 30 * 86_400
/** An event can be a publish window old when a relay takes it, and our clock can be as far off again. */
const OVERLAP_SECONDS = 2 * PUBLISH_WINDOW_SECONDS
/** Buzz's own clients write no more than this. */
const LONGEST_TEXT = 65_536
/** Opening a wrap takes milliseconds, and the inbox shares this thread. */
const TURN_MS = 10

type Parts = {
  store: Pick<Store, 'chat' | 'writeReplaceable'>
  rooms: Rooms
  signer: Signer
  signal: AbortSignal
  onMessage(conversation: string, message: Message): void
  onFailure(error: unknown): void
}

/** Checks and stores what relays send. */
export class Receiver {
  #line = Promise.resolve()
  #turnStartedAt = 0

  constructor(readonly parts: Parts) {}

  /** `channel` is absent for the feed of gift wraps. */
  async open(connection: RelayConnection, feed: string, channel?: string): Promise<Subscription> {
    const { url } = connection.options
    const startedAt = nowSeconds()
    const cursor = Math.min(startedAt, this.parts.store.chat.cursor(feed, url) ?? startedAt - HISTORY_SECONDS)
    const since = cursor - OVERLAP_SECONDS
    const filter = channel
      ? { kinds: [CHANNEL_MESSAGE_KIND], '#h': [channel], since }
      : { kinds: [GIFT_WRAP_KIND], '#p': [this.parts.signer.pubkey], since: since - BACKDATING_SECONDS }
    const take = (event: NostrEvent): void => (feed === WRAPS ? this.#takeWrap(event) : this.#takePost(event, feed))
    const subscription = await readAndListen(connection, filter, (event) => this.#inTurn(connection, () => take(event)))
    this.#inTurn(connection, () => this.parts.store.chat.saveCursor(feed, url, startedAt))
    return subscription
  }

  /** Once a connection has ended, its cursor stays where it was and the next one reads the same events again. */
  #inTurn(connection: RelayConnection, work: () => void): void {
    this.#line = this.#line.then(async () => {
      if (performance.now() - this.#turnStartedAt > TURN_MS) {
        await nextTurn()
        this.#turnStartedAt = performance.now()
      }
      if (!connection.isOpen || this.parts.signal.aborted) return
      try {
        work()
      } catch (error) {
        if (!isWriteFailure(error)) return this.parts.onFailure(error)
        connection.close(
          new RelayError('disconnected', 'Messages cannot be saved: the disk is full or cannot be written.'),
        )
      }
    })
  }

  #takePost(event: NostrEvent, conversation: string): void {
    if (this.#isFiled(event, conversation) || !verifyEvent(event).ok) return
    this.parts.store.writeReplaceable(() => this.#file(event, conversation))
  }

  /** The owner's other private messages are none of the console's business, and are not kept. */
  #takeWrap(event: NostrEvent): void {
    if (this.parts.store.chat.hasWrap(event.id) || !verifyEvent(event).ok) return
    const { store, signer, rooms } = this.parts
    const opened = unwrap(event, signer)
    const [peer = '', ...more] = opened.ok ? othersIn(opened.value, signer.pubkey) : []
    const isKnown = store.chat.conversation(peer) !== undefined || rooms.agents.includes(peer)
    // Whoever holds a revoked key must not be able to speak under the agent's name.
    const isKept = isKnown && more.length === 0 && !(opened.ok && rooms.isRevoked(opened.value.pubkey))
    store.writeReplaceable(() => {
      if (opened.ok && isKept && !this.#isFiled(opened.value, peer)) this.#file(opened.value, peer)
      store.chat.noteWrap(event.id, isKept)
    })
  }

  /** An unsent message of ours is not: the relay's copy proves that it arrived after all. */
  #isFiled({ id }: Message, conversation: string): boolean {
    const state = this.parts.store.chat.stateOf(id, conversation)
    return state === 'received' || state === 'sent'
  }

  #file(message: Message, conversation: string): void {
    const state = message.pubkey === this.parts.signer.pubkey ? 'sent' : 'received'
    const isLong = message.content.length > LONGEST_TEXT
    const content = isLong ? `${message.content.slice(0, LONGEST_TEXT).toWellFormed()}… [cut short]` : message.content
    this.parts.store.chat.save({ conversation, message: { ...message, content }, state })
    this.parts.onMessage(conversation, message)
  }
}
