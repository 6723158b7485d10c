import { DISCOVERY_KINDS, fetchByAuthors, INBOX_RELAYS_KIND, inboxListTags } from '../../shared/node/chat/discovery'
import { profileFields } from '../../shared/protocol/events/profile'
import { askEach, describeFailures, isUnknownKind, promptly, type Reach } from '../../shared/node/chat/relays'
import type { MessageTemplate } from '../../shared/protocol/chat/messages'
import { MANIFEST_KIND } from '../../shared/protocol/commands'
import { newestFirst, PROFILE_KIND, type NostrEvent } from '../../shared/protocol/events/event'
import { nowSeconds } from '../../shared/protocol/base/time'
import type { BotSetup } from './setup'

/**
 * A profile with only our own fields may have been made while the relay with the real one was down, so an older one
 * that says more is built on instead.
 */
function profileFrom(newestFirst: NostrEvent[], { profile, authTag }: BotSetup): MessageTemplate {
  const saysMore = (event: NostrEvent): boolean => Object.keys(profileFields(event)).some((key) => !(key in profile))
  const base = newestFirst.find(saysMore) ?? newestFirst[0]
  const tags = base?.tags ?? []
  return {
    kind: PROFILE_KIND,
    tags: authTag ? [...tags.filter(([name]) => name !== 'auth'), authTag] : tags,
    content: JSON.stringify({ ...profileFields(base), ...profile }),
  }
}

const says = (event: NostrEvent | undefined, { tags, content }: MessageTemplate): boolean =>
  event?.content === content && JSON.stringify(event.tags) === JSON.stringify(tags)

/** Brings the profile, inbox list and manifest up to date wherever they differ. A relay is read before it is written. */
export async function announce(setup: BotSetup, urls: string[], reach: Reach): Promise<string[]> {
  const { signer, relays, manifestContent } = setup
  const { answers, failures } = await askEach(urls, (url) =>
    promptly(reach(url, (connection) => fetchByAuthors(connection, DISCOVERY_KINDS, [signer.pubkey]))),
  )
  const ofKind = (events: NostrEvent[], kind: number): NostrEvent[] =>
    events.filter((event) => event.kind === kind).sort(newestFirst)
  const known = [...answers.values()].flat()
  const announcements: MessageTemplate[] = [
    profileFrom(ofKind(known, PROFILE_KIND), setup),
    { kind: INBOX_RELAYS_KIND, tags: inboxListTags(relays), content: '' },
    { kind: MANIFEST_KIND, tags: [], content: manifestContent },
  ]
  const problems = failures.length > 0 ? [`The bot could not announce itself on ${describeFailures(failures)}`] : []
  for (const announcement of announcements) {
    // Within one second the lower id would win, and that might be the old event.
    const created_at = Math.max(nowSeconds(), (ofKind(known, announcement.kind)[0]?.created_at ?? 0) + 1)
    const event = signer.sign({ ...announcement, created_at })
    const behind = [...answers].flatMap(([url, held]) =>
      says(ofKind(held, announcement.kind)[0], announcement) ? [] : [url],
    )
    const sent = await askEach(behind, (url) => reach(url, (connection) => connection.publish(event)))
    for (const failure of sent.failures)
      problems.push(
        isUnknownKind(failure.error)
          ? `${failure.url} does not store kind ${announcement.kind}, as Buzz's relay does not. Commands still run there. ` +
              'For clients to list them, name an indexer in `indexers`.'
          : `Kind ${announcement.kind} was not stored by ${describeFailures([failure])}`,
      )
  }
  return problems
}
