import type { RelayFailure } from '../../../shared/node/chat/relays'
import { remembered } from '../../../shared/protocol/base/collections'
import { conversationId } from '../../../shared/api/chat'
import type { RelayConnection } from '../../../shared/node/relay/connection'
import { ChatSocket, type SocketSetup } from './socket'
import type { Ingest } from '../ingest/ingest'
import type { Receiver } from './receiver'
import type { Rooms } from './rooms'
import type { Store } from '../store/store'
import { WRAPS, type Conversation } from '../store/chat'

type Parts = {
  store: Pick<Store, 'chat' | 'owner'>
  rooms: Rooms
  receiver: Receiver
  relays: Pick<Ingest, 'urls' | 'live'>
  sockets: Omit<SocketSetup, 'open'>
}

const feedOf = ({ address }: Conversation): string => (address.kind === 'direct' ? WRAPS : conversationId(address))

/** Keeps a socket to the owner's relays, and to those of each conversation that is kept or open. To no others. */
export class Listening {
  opened?: Conversation
  readonly #sockets = new Map<string, ChatSocket>()
  readonly #channelsByFeed = new Map<string, string>()
  readonly #setup: SocketSetup
  #isStarted = false

  constructor(readonly parts: Parts) {
    const open: SocketSetup['open'] = (connection, feed) =>
      parts.receiver.open(connection, feed, this.#channelsByFeed.get(feed))
    this.#setup = { ...parts.sockets, open }
  }

  /** Says whether this call was the one that started it. */
  start(): boolean {
    if (this.#isStarted) return false
    this.#isStarted = true
    this.update()
    return true
  }

  update(): void {
    if (!this.#isStarted) return
    const { store, rooms, relays } = this.parts
    const plan = new Map<string, Set<string>>()
    const want = (url: string, feed: string): unknown => remembered(plan, url, () => new Set<string>()).add(feed)
    for (const url of [...relays.urls, ...rooms.inboxOf(store.owner.pubkey).usable]) want(url, WRAPS)
    for (const conversation of [...(this.opened ? [this.opened] : []), ...store.chat.conversations()]) {
      const { address } = conversation
      if (address.kind === 'channel') this.#channelsByFeed.set(feedOf(conversation), address.channel)
      // A bot that cannot find the owner's inbox list answers on its own relays.
      for (const url of rooms.relaysOf(conversation)) want(url, feedOf(conversation))
    }
    for (const [url, socket] of this.#sockets) if (!plan.has(url) && this.#sockets.delete(url)) socket.stop()
    for (const [url, feeds] of plan) remembered(this.#sockets, url, () => new ChatSocket(url, this.#setup)).want(feeds)
  }

  /** For a single request, the inbox's connection does as well as chat's own. */
  connection(url: string): RelayConnection | undefined {
    const own = this.#sockets.get(url)?.connection
    return own?.isOpen ? own : this.parts.relays.live(url)?.connection
  }

  failuresFor(conversation: Conversation): RelayFailure[] {
    const own = conversation.address.kind === 'direct' ? this.parts.relays.urls : []
    return [...new Set([...this.parts.rooms.relaysOf(conversation), ...own])].flatMap((url) => {
      const error = this.#sockets.get(url)?.problemWith(feedOf(conversation))
      return error ? [{ url, error }] : []
    })
  }

  /** Without `only`, on every relay. */
  retry(only?: string): void {
    for (const [url, socket] of this.#sockets) if (url === (only ?? url)) socket.retry()
  }

  /** Reads every feed again from its cursor. */
  restart(): void {
    for (const socket of this.#sockets.values()) socket.stop()
    this.#sockets.clear()
    this.update()
  }
}
