import type { Failure } from '../../../shared/node/chat/relays'
import { remembered } from '../../../shared/protocol/base/collections'
import { conversationId } from '../../../shared/api/chat'
import type { RelayConnection } from '../../../shared/node/relay/connection'
import { Link, type LinkSetup } from './link'
import type { Receiver } from './receiver'
import type { Rooms } from './rooms'
import { WRAPS, type Conversation } from './store'

const feedOf = ({ address }: Conversation): string => (address.kind === 'direct' ? WRAPS : conversationId(address))

/** Keeps a link to the owner's relays, and to those of each conversation that is kept or open. To no others. */
export class Listening {
  opened?: Conversation
  readonly #links = new Map<string, Link>()
  readonly #channelsByFeed = new Map<string, string>()
  readonly #setup: LinkSetup
  #isStarted = false

  constructor(
    readonly rooms: Rooms,
    receiver: Receiver,
    setup: Omit<LinkSetup, 'follow'>,
  ) {
    this.#setup = {
      ...setup,
      follow: (connection, feed) => receiver.follow(connection, feed, this.#channelsByFeed.get(feed)),
    }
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
    const { context, store } = this.rooms
    const plan = new Map<string, Set<string>>()
    const want = (url: string, feed: string): unknown => remembered(plan, url, () => new Set<string>()).add(feed)
    for (const url of [...context.relayUrls(), ...this.rooms.inboxOf(context.store.owner.pubkey).usable])
      want(url, WRAPS)
    for (const conversation of [...(this.opened ? [this.opened] : []), ...store.conversations()]) {
      const { address } = conversation
      if (address.kind === 'channel') this.#channelsByFeed.set(feedOf(conversation), address.channel)
      // A bot that cannot find the owner's inbox list answers on its own relays.
      for (const url of this.rooms.relaysOf(conversation)) want(url, feedOf(conversation))
    }
    for (const [url, link] of this.#links) if (!plan.has(url) && this.#links.delete(url)) link.stop()
    for (const [url, feeds] of plan) remembered(this.#links, url, () => new Link(url, this.#setup)).want(feeds)
  }

  /** For a single request, the inbox's connection does as well as chat's own. */
  connection(url: string): RelayConnection | undefined {
    const own = this.#links.get(url)?.connection
    return own?.isOpen ? own : this.rooms.context.connection(url)
  }

  failuresFor(conversation: Conversation): Failure[] {
    const own = conversation.address.kind === 'direct' ? this.rooms.context.relayUrls() : []
    return [...new Set([...this.rooms.relaysOf(conversation), ...own])].flatMap((url) => {
      const error = this.#links.get(url)?.problemWith(feedOf(conversation))
      return error ? [{ url, error }] : []
    })
  }

  retry(): void {
    for (const link of this.#links.values()) link.retry()
  }

  /** Reads every feed again from its cursor. */
  restart(): void {
    for (const link of this.#links.values()) link.stop()
    this.#links.clear()
    this.update()
  }
}
