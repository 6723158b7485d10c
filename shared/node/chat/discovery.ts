import { chunks } from '../../protocol/base/collections'
import { MANIFEST_KIND, parseManifest, type Manifest } from '../../protocol/commands'
import type { RelayConnection } from '../relay/connection'
import { newestFirst, PROFILE_KIND, tagValues, type NostrEvent } from '../../protocol/events/event'
import { isLoopbackHost, parseRelayUrl } from '../../protocol/events/relay-url'
import { fetchEvents } from './relays'

export const INBOX_RELAYS_KIND = 10050
export const DISCOVERY_KINDS = [PROFILE_KIND, INBOX_RELAYS_KIND, MANIFEST_KIND]

/** NIP-17 advises lists of one to three. */
const MOST_INBOX_RELAYS = 5
/** With three kinds each, this fits the smallest page that relays give. */
const AUTHORS_PER_FILTER = 30
const FILTERS_PER_REQUEST = 10

export async function fetchByAuthors(
  connection: RelayConnection,
  kinds: number[],
  pubkeys: string[],
): Promise<NostrEvent[]> {
  const filters = chunks(pubkeys, AUTHORS_PER_FILTER).map((authors) => ({ kinds, authors }))
  const events: NostrEvent[] = []
  for (const request of chunks(filters, FILTERS_PER_REQUEST)) events.push(...(await fetchEvents(connection, request)))
  return events
}

/** Of events whose signatures were checked. An invalid manifest is discarded first, so it cannot hide a valid one. */
export const newestValid = (events: NostrEvent[], kind: number, author: string): NostrEvent | undefined =>
  events
    .filter((event) => event.kind === kind && event.pubkey === author)
    .sort(newestFirst)
    .find((event) => kind !== MANIFEST_KIND || parseManifest(event.content).ok)

export function manifestOf(
  event: Pick<NostrEvent, 'content'> | undefined,
): { manifest: Manifest; hidden: string[] } | null {
  const parsed = event && parseManifest(event.content)
  return parsed?.ok ? parsed : null
}

/**
 * The list is somebody else's word, so it cannot send us to this computer's own ports or across a network without
 * TLS, unless the address is among those that we chose ourselves.
 */
export function inboxRelaysOf(list: NostrEvent | undefined, chosen: string[]): { usable: string[]; refused: string[] } {
  const parsed = (list ? tagValues(list, 'relay') : []).map(parseRelayUrl)
  const urls = [...new Set(parsed.flatMap((url) => (url.ok ? [url.value] : [])))]
  const isUsable = (url: string): boolean =>
    chosen.includes(url) || (url.startsWith('wss://') && !isLoopbackHost(new URL(url).hostname))
  return {
    usable: urls.filter(isUsable).slice(0, MOST_INBOX_RELAYS),
    refused: urls.filter((url) => !isUsable(url)).slice(0, MOST_INBOX_RELAYS),
  }
}

export const inboxListTags = (urls: string[]): string[][] => urls.map((url) => ['relay', url])
