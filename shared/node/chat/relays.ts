import { randomInt } from 'node:crypto'
import { matchFilters } from 'nostr-tools/filter'
import { RelayConnection, type ConnectionOptions, type Subscription } from '../relay/connection'
import { pageToEnd } from '../relay/paging'
import { parseEvent, type Filter, type NostrEvent } from '../../protocol/events/event'
import { RelayError } from '../relay/relay-error'
import { verifyEvent } from '../../protocol/events/signatures'
import type { Signer } from '../../protocol/events/signer'
import { wrap } from '../../protocol/chat/gift-wrap'
import type { Message } from '../../protocol/chat/messages'
import { unrepeatable } from '../relay/unrepeatable'

/** Runs `use` on a connection to the relay. */
export type Reach = <T>(url: string, use: (connection: RelayConnection) => Promise<T>) => Promise<T>

/** Uses a connection that is already open where there is one, and otherwise one that lasts for the call. */
export const reachWith =
  (standing: (url: string) => RelayConnection | undefined, options: Omit<ConnectionOptions, 'url'>): Reach =>
  async (url, use) => {
    const open = standing(url)
    if (open?.isOpen) return use(open)
    const connection = await RelayConnection.open({ ...options, url })
    try {
      return await use(connection)
    } finally {
      connection.close()
    }
  }

export type RelayFailure = { url: string; error: RelayError }
export type Answers<T> = { answers: Map<string, T>; failures: RelayFailure[] }

/** Asks all at once. One relay's failure does not lose another's answer. */
export async function askEach<T>(urls: Iterable<string>, ask: (url: string) => Promise<T>): Promise<Answers<T>> {
  const outcome: Answers<T> = { answers: new Map(), failures: [] }
  await Promise.all(
    [...new Set(urls)].map(async (url) => {
      try {
        outcome.answers.set(url, await ask(url))
      } catch (error) {
        if (!(error instanceof RelayError)) throw error
        outcome.failures.push({ url, error })
      }
    }),
  )
  return outcome
}

export const describeFailures = (failures: RelayFailure[]): string =>
  failures.map(({ url, error }) => `${new URL(url).host}: ${error.message}`).join(' ')

export const isUnknownKind = (error: RelayError): boolean => error.reply.includes('unknown event kind')

/** The relay is there, and will not serve this one request to this key. It may still serve others. */
export const isRefusal = (error: unknown, { isOpen }: RelayConnection): error is RelayError =>
  error instanceof RelayError && isOpen && ['refused', 'sign-in'].includes(error.fault)

/** Gives the event if it is well formed and was asked for. Its signature is still to be checked. */
function matching(raw: unknown, filters: Filter[]): NostrEvent | undefined {
  const event = parseEvent(raw)
  return event.ok && matchFilters(filters, event.value) ? event.value : undefined
}

/** Collects the events that were asked for and are validly signed. */
export const collectInto =
  (events: NostrEvent[], filters: Filter[]) =>
  (raw: unknown): void => {
    const event = matching(raw, filters)
    if (event && verifyEvent(event).ok) events.push(event)
  }

/** One page of stored events, for filters that cannot match more. */
export async function fetchEvents(connection: RelayConnection, filters: Filter[]): Promise<NostrEvent[]> {
  const events: NostrEvent[] = []
  await connection.query(filters.map(unrepeatable), collectInto(events, filters))
  return events
}

/**
 * Gives every matching event from `filter.since` on, and resolves once the stored ones are in. Events can repeat, and
 * their signatures are the listener's to check, since it can drop most of them more cheaply first.
 */
export async function readAndListen(
  connection: RelayConnection,
  filter: Filter & { since: number },
  listener: (event: NostrEvent) => void,
): Promise<Subscription> {
  const onEvent = (raw: unknown): void => {
    const event = matching(raw, [filter])
    if (event) listener(event)
  }
  const subscription = await connection.subscribe([{ ...filter, limit: 1 }], onEvent)
  try {
    // Some relays answer a filter that they have just seen from a cache, so each read starts at another second.
    await pageToEnd(connection, { ...filter, since: Math.max(0, filter.since - randomInt(3600)) }, onEvent)
    return subscription
  } catch (error) {
    subscription.close()
    throw error
  }
}

/** Buzz takes no event from more than 15 minutes ago, so there the wrap shows when it was sent. */
const refusesBackdating = new WeakSet<RelayConnection>()

export async function publishWrapped(
  connection: RelayConnection,
  message: Message,
  sender: Signer,
  recipient: string,
): Promise<{ isBackdated: boolean }> {
  const backdate = !refusesBackdating.has(connection)
  try {
    await connection.publish(wrap(message, sender, recipient, { backdate }))
    return { isBackdated: backdate }
  } catch (error) {
    if (!backdate || !(error instanceof RelayError) || error.fault !== 'clock') throw error
    refusesBackdating.add(connection)
    return publishWrapped(connection, message, sender, recipient)
  }
}

const LOOKUP_WAIT_MS = 10_000

/** For discovery, which a silent relay must not hold up. */
export function promptly<T>(answer: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, LOOKUP_WAIT_MS, new RelayError('no-answer', 'The relay did not answer in time.'))
    void answer.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}
