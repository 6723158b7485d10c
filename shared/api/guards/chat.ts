import * as z from 'zod/mini'
import type { ChatCalls } from '../chat'
import { hex64, listOf, shortText, typedText, type Guards } from './shapes'

const conversation = z.strictObject({ id: shortText })
const message = z.strictObject({ messageId: hex64 })

export const chatGuards: Guards<ChatCalls> = {
  showConversation: z.strictObject({ id: z.nullable(shortText), limit: z.int().check(z.positive()) }),
  refreshConversation: conversation,
  addBot: z.strictObject({ publicKey: typedText, relay: typedText }),
  addChannel: z.strictObject({ channel: typedText, relay: shortText }),
  removeConversation: conversation,
  markRead: conversation,
  sendMessage: z.strictObject({ id: shortText, text: typedText, to: z.nullable(hex64) }),
  retryMessage: message,
  discardMessage: message,
  setIndexers: z.strictObject({ urls: listOf(shortText) }),
  agentManifest: z.strictObject({ agent: hex64, isFresh: z.boolean() }),
}
