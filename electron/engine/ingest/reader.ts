import type { EventListener, RelayConnection } from '../../../shared/node/relay/connection'
import { pageToEnd } from '../../../shared/node/relay/paging'
import { RelayError } from '../../../shared/node/relay/relay-error'
import { isWriteFailure } from '../../../shared/node/sqlite/database'
import { isRecord } from '../../../shared/protocol/base/json'
import { DRAFT_KIND } from '../../../shared/protocol/drafts/envelope'
import type { Filter, NostrEvent } from '../../../shared/protocol/events/event'
import type { Store } from '../store/store'
import type { Intake } from './intake'
import type { Source } from './source'

/** A relay that does not carry some kind refuses to be asked for it, and then has none. */
export async function unlessRefused<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request
  } catch (error) {
    if (error instanceof RelayError && error.fault === 'refused') return undefined
    throw error
  }
}

/** No relay advertises NIP-AD, but one that enforces it refuses to list drafts without the reader's own `#p`. */
export async function enforcesDrafts(connection: RelayConnection): Promise<boolean> {
  try {
    await connection.query([{ kinds: [DRAFT_KIND], limit: 0 }], () => {})
    return false
  } catch (error) {
    if (error instanceof RelayError && error.fault === 'refused') return /^restricted:.*(p-gated|#p)/.test(error.reply)
    throw error
  }
}

/** For notes about a relay. When one cannot be written, that only means a longer download next time. */
export function writeIfPossible(store: Store, work: () => void): void {
  try {
    store.writeReplaceable(work)
  } catch (error) {
    if (!isWriteFailure(error)) throw error
  }
}

/** One connection to a relay, feeding the intake. */
export class RelayReader {
  readonly url: string
  readonly source: Source
  /** By the id of each event that is being published: what to call when the relay passes it back. */
  readonly #echoes = new Map<unknown, () => void>()

  constructor(
    readonly connection: RelayConnection,
    readonly intake: Intake,
    { vouches }: { vouches: boolean },
  ) {
    this.url = connection.options.url
    this.source = { url: this.url, vouches }
  }

  readonly take: EventListener = (raw) => {
    const echoed = isRecord(raw) && this.#echoes.get(raw.id)
    if (echoed) return echoed()
    if (!this.intake.isOverrun(this.source)) return this.intake.add(raw, this.source)
    this.connection.close(new RelayError('relay-error', 'The relay sends events faster than they can be checked.'))
  }

  /**
   * Resolves once the relay has the event, which its echo shows as well as its OK. The caller stores the event, so the
   * echo is kept from the intake until `forgetPublished` is called.
   */
  publish(event: NostrEvent): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#echoes.set(event.id, () => resolve(undefined))
      this.connection.publish(event, { waitOutRateLimit: false }).then(resolve, (error: unknown) => {
        this.forgetPublished(event)
        reject(error)
      })
    })
  }

  forgetPublished({ id }: NostrEvent): void {
    this.#echoes.delete(id)
  }

  /** Resolves when what this connection has delivered so far is checked and stored. */
  settled(): Promise<void> {
    return this.intake.stored(this.source, this.connection.signal)
  }

  /** Reads every match, and lists the seconds that hold more than the relay can be made to send. */
  async page(filter: Filter, listener = this.take): Promise<number[]> {
    const { intake, source, connection } = this
    const betweenPages = (): Promise<void> => intake.room(source, connection.signal)
    const release = filter.kinds?.includes(DRAFT_KIND) ? intake.hold(source) : undefined
    const { crowdedSeconds } = await pageToEnd(connection, filter, listener, { betweenPages }).finally(release)
    return crowdedSeconds
  }
}
