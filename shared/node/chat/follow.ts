import type { RelayConnection, Subscription } from '../relay/connection'
import type { Filter, NostrEvent } from '../../protocol/events/event'
import { pageToEnd } from '../relay/paging'
import { matching } from './relays'

/**
 * Gives every matching event from `filter.since` on, and resolves once the stored ones are in. Events can repeat, and
 * their signatures are the listener's to check, since it can drop most of them more cheaply first.
 */
export async function follow(
  connection: RelayConnection,
  filter: Filter & { since: number },
  listener: (event: NostrEvent) => void,
): Promise<Subscription> {
  let heard = 0
  const onEvent = (raw: unknown): void => {
    heard++
    const event = matching(raw, [filter])
    if (event) listener(event)
  }
  const subscription = await connection.subscribe([{ ...filter, limit: 1 }], onEvent)
  try {
    if (heard > 0) await pageToEnd(connection, filter, onEvent)
    return subscription
  } catch (error) {
    subscription.close()
    throw error
  }
}
