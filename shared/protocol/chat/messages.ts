import { isHex64, tagValue, tagValues, type NostrEvent, type Tag } from '../events/event'
import { eventId } from '../events/signatures'
import { fail, ok, type Result } from '../base/result'
import { byteCount, grouped } from '../base/text'

export const NOTE_KIND = 1
export const CHANNEL_MESSAGE_KIND = 9
export const DIRECT_MESSAGE_KIND = 14

/** A message in any transport. A direct one has no signature of its own: its seal vouches for the author. */
export type Message = Omit<NostrEvent, 'sig'>
export type MessageTemplate = Pick<Message, 'kind' | 'tags' | 'content'>

/** Measured as JSON. Sealed and wrapped, this stays under the 65,408 bytes that Rust clients can decrypt. */
export const MAX_MESSAGE_BYTES = 32_768

/** The `ms` tag orders messages within a second, and keeps a repeated text from having the same id as the first. */
export function compose({ kind, tags, content }: MessageTemplate, author: string, atMs = Date.now()): Result<Message> {
  const bytes = byteCount(JSON.stringify(content)) - 2
  if (bytes > MAX_MESSAGE_BYTES)
    return fail(`The message is ${grouped(bytes)} bytes, and the limit is ${grouped(MAX_MESSAGE_BYTES)}.`)
  const timed = [...tags, ['ms', String(atMs % 1000)]]
  const message = {
    pubkey: author,
    created_at: Math.floor(atMs / 1000),
    kind,
    tags: timed,
    content: content.toWellFormed(),
  }
  return ok({ id: eventId(message), ...message })
}

export function sentAtMs(message: Message): number {
  const ms = tagValue(message, 'ms') ?? ''
  return message.created_at * 1000 + (/^\d{1,3}$/.test(ms) ? Number(ms) : 0)
}

const marked = ({ tags }: Message, marker: string): string | undefined =>
  tags.find(([name, id, , mark]) => name === 'e' && isHex64(id) && (mark ?? '') === marker)?.[1]

/** The message that a direct or channel message answers. Some group clients name it in a `q` tag. */
export function parentOf(message: Message): string | null {
  const other = message.kind === CHANNEL_MESSAGE_KIND ? tagValues(message, 'q').find(isHex64) : marked(message, '')
  return marked(message, 'reply') ?? other ?? null
}

/** Everyone in a direct message's room but `self`. */
export const othersIn = (message: Message, self: string): string[] =>
  [...new Set([message.pubkey, ...tagValues(message, 'p').filter(isHex64)])].filter((key) => key !== self)

const reference = (id: string, marker: string): Tag => ['e', id, '', marker]

/** Vector reads only the first `e` tag, and only with this marker. */
export const directReplyTags = (parent: Message, recipients: string[]): Tag[] => [
  ...recipients.map((key) => ['p', key]),
  reference(parent.id, 'reply'),
]

/** Buzz threads by a `reply` marker, and checks `root` against the parent's own thread. Armada threads by `q`. */
export function channelReplyTags(parent: Message): Tag[] {
  const above = marked(parent, 'reply')
  const root = above && (marked(parent, 'root') ?? above)
  return [
    ['h', tagValue(parent, 'h') ?? ''],
    ...(root ? [reference(root, 'root')] : []),
    reference(parent.id, 'reply'),
    ['q', parent.id, '', parent.pubkey],
    ['p', parent.pubkey],
  ]
}

/** NIP-10, in which a reply to the root has the `root` marker alone. */
export function noteReplyTags(parent: Message): Tag[] {
  const root = marked(parent, 'root') ?? marked(parent, '')
  const thread = root ? [reference(root, 'root'), reference(parent.id, 'reply')] : [reference(parent.id, 'root')]
  return [...thread, ['p', parent.pubkey]]
}
