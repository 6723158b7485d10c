import type { Command } from '../protocol/commands'
import type { Result } from '../protocol/base/result'
import type { Person } from './inbox'

// Times are Unix seconds. Every name, text and notice may hold someone else's words.

/** Where a conversation takes place. */
export type Address = { kind: 'direct'; pubkey: string } | { kind: 'channel'; channel: string; relay: string }

export const conversationId = (address: Address): string =>
  address.kind === 'direct' ? address.pubkey : `${address.channel}@${address.relay}`

export type ConversationRow = {
  id: string
  address: Address
  name: string | null
  last: { text: string; at: number } | null
  unread: number
  unsent: number
  /** How many commands this bot was last seen to offer. Zero for a channel. */
  commandCount: number
}

export type ChatOverview = {
  /** The latest active first. Roster agents and the owner's channels are listed before any message is sent. */
  rows: ConversationRow[]
  relays: string[]
  indexers: string[]
}

/** `hidden` names commands with an argument type that this release does not know. */
export type BotView = Person & { commands: readonly Command[]; hidden: string[] }

export type MessageView = {
  id: string
  author: Person
  isOwn: boolean
  text: string
  at: number
  parent: string | null
  /** The bot that its `bot` tag names first. */
  bot: string | null
  /** `sent` is a relay's OK, and says nothing of whether the bot has seen it. */
  state: 'received' | 'sending' | 'sent' | 'failed'
  problem: string | null
}

export type ChatNotice = { text: string; remedy: 'channel' | 'retry' | null }
export type RecentCommand = { bot: string; command: string }

export type ConversationView = ConversationRow & {
  /** Who else can read it, as a sentence. Null where it is encrypted. */
  audience: string | null
  hasSent: boolean
  /** It was added or written in, and so is followed from launch. */
  isKept: boolean
  /** Oldest first. */
  messages: MessageView[]
  hasEarlier: boolean
  bots: BotView[]
  /** Agents and bots that a channel message can mention. */
  agents: Person[]
  /** For `user` arguments, recent speakers first. */
  people: Person[]
  recents: RecentCommand[]
  isRefreshing: boolean
  notices: ChatNotice[]
}

export type AgentManifest = {
  bot: BotView | null
  /** When the commands last differed from those seen before, or were first published. */
  changedAt: number | null
  previous: readonly Command[] | null
  /** Relays that could not be asked. */
  problem: string | null
}

export type ChatCalls = {
  /** Starts chat if need be, and points the `conversation` topic at the newest `limit` messages of this one. */
  showConversation(args: { id: string | null; limit: number }): void
  /** Looks for commands now, and retries relays that are down. */
  refreshConversation(args: { id: string }): void
  /** Both take their values as typed, and give the conversation's id. An empty `relay` means the owner's relays. */
  addBot(args: { publicKey: string; relay: string }): Result<string>
  addChannel(args: { channel: string; relay: string }): Result<string>
  /** Deletes its messages from this computer. */
  removeConversation(args: { id: string }): void
  markRead(args: { id: string }): void
  /** Succeeds once the message is on disk. Its `state` tells the rest. */
  sendMessage(args: { id: string; text: string; to: string | null }): Result<null>
  retryMessage(args: { messageId: string }): void
  discardMessage(args: { messageId: string }): void
  setIndexers(args: { urls: string[] }): Result<null>
  /** With `isFresh` it first asks the relays, if what is stored is stale. */
  agentManifest(args: { agent: string; isFresh: boolean }): AgentManifest
}

export type ChatTopics = {
  chat: ChatOverview
  conversation: Omit<ConversationView, 'bots'> | null
  /** Apart from the rest, since manifests can run to a megabyte and do not change with each message. */
  conversationBots: Pick<ConversationView, 'id' | 'bots'> | null
}
