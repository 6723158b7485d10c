import type { MessageView } from '../../shared/api/chat'

export type Thread = { root: MessageView; replies: MessageView[] }

/** A reply whose parent is not among the messages stands alone. Clocks differ, so a reply can precede its parent. */
export function threadsOf(messages: MessageView[]): Thread[] {
  const byId = new Map(messages.map((message) => [message.id, message]))
  const parentOf = ({ parent }: MessageView): MessageView | undefined => (parent ? byId.get(parent) : undefined)
  const threads = messages.filter((message) => !parentOf(message)).map((root): Thread => ({ root, replies: [] }))
  const threadOf = new Map(threads.map((thread) => [thread.root, thread]))
  for (const message of messages.filter(parentOf)) {
    let above = message
    while (!threadOf.has(above)) above = parentOf(above)!
    threadOf.set(message, threadOf.get(above)!)
    threadOf.get(message)!.replies.push(message)
  }
  return threads
}
