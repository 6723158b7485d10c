import { chunks } from '../../protocol/base/collections'
import type { RelayConnection } from '../relay/connection'
import { isHex64, newestFirst, tagValue, type Filter, type NostrEvent } from '../../protocol/events/event'
import { shortenedName } from '../../protocol/events/profile'
import { canonicalId, CHANNEL_DETAILS_KIND, CHANNELS_PER_REQUEST, isChannelId } from '../../protocol/drafts/channel'
import { pageToEnd } from '../relay/paging'
import { fail, ok, type Result } from '../../protocol/base/result'
import { collectInto, isRefusal } from './relays'

const CHANNEL_MEMBERS_KIND = 39002
/** Buzz sends this to a key that was added to a channel. */
export const MEMBER_ADDED_KIND = 44100

export type ChannelDetails = {
  id: string
  name: string | null
  isPrivate: boolean
  members: { pubkey: string; isBot: boolean }[]
}

/** Buzz writes a channel's UUID in lower case with hyphens. Other relays' group ids are kept as they are. */
export function parseChannelId(typed: string): Result<string> {
  const text = canonicalId(typed)
  return isChannelId(text)
    ? ok(text)
    : fail("A channel's id has up to 128 letters, digits, hyphens and underscores. On Buzz it is a UUID, not the name.")
}

/**
 * On some relays anyone can write these kinds, so only the key that the relay names as its own is believed. A relay
 * without channel records may refuse the very question, which is as good as an empty answer.
 */
async function fetchRecords(connection: RelayConnection, about: Filter): Promise<NostrEvent[]> {
  const { self } = await connection.info
  if (!self) return []
  const [filter, events] = [{ ...about, authors: [self] }, [] as NostrEvent[]]
  await pageToEnd(connection, filter, collectInto(events, [filter])).catch((error: unknown) => {
    if (!isRefusal(error, connection)) throw error
  })
  return events.sort(newestFirst)
}

export async function channelIdsOf(connection: RelayConnection, member: string): Promise<string[]> {
  const lists = await fetchRecords(connection, { kinds: [CHANNEL_MEMBERS_KIND], '#p': [member] })
  return [...new Set(lists.flatMap((list) => tagValue(list, 'd') ?? []))]
}

export async function describeChannels(connection: RelayConnection, ids: string[]): Promise<ChannelDetails[]> {
  const records: NostrEvent[] = []
  for (const some of chunks(ids, CHANNELS_PER_REQUEST))
    records.push(
      ...(await fetchRecords(connection, { kinds: [CHANNEL_DETAILS_KIND, CHANNEL_MEMBERS_KIND], '#d': some })),
    )
  return ids.map((id) => {
    const tagsOf = (kind: number): string[][] =>
      records.find((record) => record.kind === kind && tagValue(record, 'd') === id)?.tags ?? []
    const details = tagsOf(CHANNEL_DETAILS_KIND)
    return {
      id,
      name: shortenedName(tagValue({ tags: details }, 'name') ?? '') || null,
      isPrivate: details.some(([name]) => name === 'private'),
      members: tagsOf(CHANNEL_MEMBERS_KIND).flatMap(([name, pubkey, , role]) =>
        name === 'p' && isHex64(pubkey) ? [{ pubkey, isBot: role === 'bot' }] : [],
      ),
    }
  })
}
