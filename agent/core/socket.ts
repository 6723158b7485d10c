import { RelayConnection, type EventListener } from '../../shared/node/relay/connection'
import type { Filter, NostrEvent } from '../../shared/protocol/events/event'
import { network } from '../../shared/node/relay/network'
import { pageToEnd } from '../../shared/node/relay/paging'
import { stayConnected } from '../../shared/node/relay/reconnect'
import { RelayError } from '../../shared/node/relay/relay-error'
import { pause } from '../../shared/protocol/base/time'
import type { LinkOptions } from './link'

type Work<T> = (connection: RelayConnection) => Promise<T>

async function withConnection<T>(link: LinkOptions, signal: AbortSignal | undefined, work: Work<T>): Promise<T> {
  const connection = await RelayConnection.open({ ...link, transport: network, signal })
  try {
    return await work(connection)
  } finally {
    connection.close()
  }
}

export const publishOverSocket = (link: LinkOptions, event: NostrEvent, signal?: AbortSignal): Promise<unknown> =>
  withConnection(link, signal, (connection) => connection.publish(event))

export const readOverSocket = (link: LinkOptions, filter: Filter, signal?: AbortSignal): Promise<unknown[]> =>
  withConnection(link, signal, async (connection) => {
    const events: unknown[] = []
    const { crowdedSeconds } = await pageToEnd(connection, filter, (raw) => events.push(raw))
    if (crowdedSeconds.length > 0)
      throw new RelayError('refused', 'The relay holds more events from one second than it offers a way to read.')
    return events
  })

export type Following<T> = {
  /** The live events that may change the value. */
  filters: Filter[]
  onEvent: EventListener
  /** Works out the value. After a gap in the connection it must assume that it missed events. */
  read(isAfterGap: boolean, signal: AbortSignal): Promise<T>
  /** When the value changes by itself, in milliseconds since the epoch. */
  changesAtMs?: number
  onProblem(message: string): void
  signal?: AbortSignal
}

/** Reconnecting cannot cure these, so they end the wait. */
const LASTING_FAULTS = ['refused', 'not-a-member', 'sign-in']
/** Timers stand still while a computer sleeps, so a deadline is looked at this often. */
const LONGEST_SLEEP_MS = 60_000

/** Yields the latest value after each connection and each live event, until the signal aborts. */
export async function* follow<T>(link: LinkOptions, following: Following<T>): AsyncGenerator<T, void> {
  const { filters, onEvent, read, changesAtMs = Infinity, onProblem } = following
  const ended = new AbortController()
  const end = (): void => ended.abort()
  let latest: { value: T } | undefined
  let failure: { error: unknown } | undefined
  let news = new AbortController()

  async function session(connection: RelayConnection): Promise<void> {
    let bell = new AbortController()
    connection.signal.addEventListener('abort', () => bell.abort())
    const live = filters.map((filter) => ({ ...filter, limit: 0 }))
    await connection.subscribe(live, (raw) => {
      onEvent(raw)
      bell.abort()
    })
    for (let isAfterGap = true; connection.isOpen; isAfterGap = false) {
      bell = new AbortController()
      const deadline = changesAtMs > Date.now() ? changesAtMs : Infinity
      latest = { value: await read(isAfterGap, connection.signal) }
      news.abort()
      while (!bell.signal.aborted && Date.now() < deadline)
        await pause(Math.min(LONGEST_SLEEP_MS, deadline - Date.now()), bell.signal)
    }
  }

  if (following.signal?.aborted) return
  following.signal?.addEventListener('abort', end)
  const onDown = (cause: RelayError): void => {
    if (LASTING_FAULTS.includes(cause.fault)) throw cause
    onProblem(`${cause.message} Trying again.`)
  }
  const done = stayConnected({ ...link, transport: network, signal: ended.signal }, session, onDown)
    .done.catch((error: unknown) => (failure = { error }))
    .finally(() => {
      end()
      news.abort()
    })

  try {
    while (!ended.signal.aborted) {
      const next = latest
      latest = undefined
      news = new AbortController()
      if (next) yield next.value
      else await new Promise((resolve) => news.signal.addEventListener('abort', resolve))
    }
    if (failure) throw failure.error
  } finally {
    following.signal?.removeEventListener('abort', end)
    end()
    await done
  }
}
