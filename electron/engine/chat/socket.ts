import type { ConnectionOptions, RelayConnection, Subscription } from '../../../shared/node/relay/connection'
import { isRefusal } from '../../../shared/node/chat/relays'
import { stayConnected, type Reconnecting } from '../../../shared/node/relay/reconnect'
import { RelayError } from '../../../shared/node/relay/relay-error'

export type SocketSetup = {
  dialling: Omit<ConnectionOptions, 'url'> & { signal: AbortSignal }
  open(connection: RelayConnection, feed: string): Promise<Subscription>
  onChange(): void
  onFailure(error: unknown): void
}

/**
 * Chat's own socket to one relay, and the feeds that it listens to there. It is not the inbox's socket: a relay that ends
 * a channel's subscription ends the connection, and that must not interrupt drafts.
 */
export class ChatSocket {
  connection?: RelayConnection
  readonly #stopping = new AbortController()
  readonly #reconnecting: Reconnecting
  /** A feed that the relay refused has the refusal, and is not asked for again until a retry. */
  #feeds = new Map<string, Subscription | RelayError>()
  #wanted = new Set<string>()
  #down?: RelayError
  #line = Promise.resolve()

  constructor(
    url: string,
    readonly setup: SocketSetup,
  ) {
    const signal = AbortSignal.any([setup.dialling.signal, this.#stopping.signal])
    const session = async (connection: RelayConnection): Promise<void> => {
      this.connection = connection
      this.#feeds = new Map()
      this.#down = undefined
      this.#reconcileInTurn()
    }
    this.#reconnecting = stayConnected({ ...setup.dialling, url, signal }, session, (cause) => {
      const isNews = cause.message !== this.#down?.message
      this.#down = cause
      if (isNews) setup.onChange()
    })
    this.#reconnecting.done.catch(setup.onFailure)
  }

  problemWith(feed: string): RelayError | undefined {
    const state = this.#feeds.get(feed)
    return this.#down ?? (state instanceof RelayError ? state : undefined)
  }

  want(feeds: Set<string>): void {
    const isSame = feeds.size === this.#wanted.size && [...feeds].every((feed) => this.#wanted.has(feed))
    this.#wanted = feeds
    if (!isSame) this.#reconcileInTurn()
  }

  retry(): void {
    this.#reconnecting.wake()
    for (const [feed, state] of this.#feeds) if (state instanceof RelayError) this.#feeds.delete(feed)
    this.#reconcileInTurn()
  }

  stop(): void {
    this.#stopping.abort()
  }

  #reconcileInTurn(): void {
    this.#line = this.#line.then(() => this.#reconcile()).catch(this.setup.onFailure)
  }

  async #reconcile(): Promise<void> {
    const { connection } = this
    const feeds = this.#feeds
    if (!connection?.isOpen) return
    for (const [feed, state] of feeds)
      if (!this.#wanted.has(feed) && feeds.delete(feed) && !(state instanceof RelayError)) state.close()
    for (const feed of this.#wanted) {
      if (feeds.has(feed)) continue
      try {
        feeds.set(feed, await this.setup.open(connection, feed))
      } catch (error) {
        if (isRefusal(error, connection)) feeds.set(feed, error)
        else if (error instanceof RelayError) return connection.close(error)
        else throw error
      }
    }
    this.setup.onChange()
  }
}
