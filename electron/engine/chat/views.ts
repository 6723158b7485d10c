import { manifestOf } from '../../../shared/node/chat/discovery'
import { parentOf } from '../../../shared/protocol/chat/messages'
import { describeFailures, type RelayFailure } from '../../../shared/node/chat/relays'
import { remembered } from '../../../shared/protocol/base/collections'
import { addressedBots, MANIFEST_KIND } from '../../../shared/protocol/commands'
import {
  conversationId,
  type Address,
  type AgentManifest,
  type BotView,
  type ChatNotice,
} from '../../../shared/api/chat'
import type { ChatOverview, ConversationRow, ConversationView, MessageView } from '../../../shared/api/chat'
import type { Person } from '../../../shared/api/inbox'
import { compareNames, counted } from '../../../shared/protocol/base/text'
import type { Roster } from '../../../shared/review/agents/roster'
import type { Store } from '../store/store'
import type { Directory } from './directory'
import type { Rooms } from './rooms'
import type { MessageSender } from './sender'
import type { ConversationActivity, Conversation, StoredMessage } from '../store/chat'

type Parts = {
  store: Pick<Store, 'chat' | 'owner' | 'profiles' | 'channels'>
  rooms: Rooms
  directory: Directory
  relays: { urls: string[] }
  roster(): Roster
}

const PREVIEW_LENGTH = 120
export const REVOKED =
  'You revoked this key, so nothing is sent to it or taken from it. Write to its new key, if it has one.'
const MOST_BOTS = 50
const hosts = (urls: string[]): string => urls.map((url) => new URL(url).host).join(', ')

/** What the window is shown. One is made for each publication, so that its caches cannot go stale. */
export class ChatViews {
  readonly #people = new Map<string, Person>()
  #activity?: Map<string, ConversationActivity>

  constructor(readonly parts: Parts) {}

  overview(): ChatOverview {
    const { store, rooms, relays } = this.parts
    const rows = [...rooms.all().values()].map(({ address }) => this.#row(address))
    const atMs = ({ id }: ConversationRow): number => this.#activityOf(id)?.atMs ?? 0
    rows.sort((a, b) => atMs(b) - atMs(a) || compareNames(a.name ?? a.id, b.name ?? b.id))
    return { rows, relays: relays.urls, indexers: store.chat.option('indexers') }
  }

  /** `down` lists the relays on which replies are not being heard. */
  conversation(
    conversation: Conversation,
    limit: number,
    down: RelayFailure[],
    sender: MessageSender,
  ): Omit<ConversationView, 'isRefreshing'> {
    const { store, rooms } = this.parts
    const { address } = conversation
    const row = this.#row(address)
    const messages = store.chat.messages(row.id, limit + 1)
    const participants = rooms.participantsOf(address)
    const bots = rooms.botsAmong(participants, address)
    const people = new Set([...participants, store.owner.pubkey, ...rooms.agents])
    return {
      ...row,
      audience: this.#audience(address),
      hasSent: conversation.hasSent ?? false,
      isKept: store.chat.conversation(row.id) !== undefined,
      messages: messages
        .slice(0, limit)
        .reverse()
        .map((stored) => this.#message(stored)),
      hasEarlier: messages.length > limit,
      bots: this.#menuOf(bots),
      agents: address.kind === 'channel' ? bots.map((pubkey) => this.#person(pubkey)) : [],
      people: [...people].map((pubkey) => this.#person(pubkey)),
      recents: store.chat.option('recents'),
      notices: [...this.#trouble(conversation, down), ...this.#limits(conversation, sender)],
    }
  }

  agentManifest(agent: string): AgentManifest {
    const { store, directory, relays } = this.parts
    const listing = store.chat.listing(agent, MANIFEST_KIND)
    const previous = listing?.previous ? manifestOf({ content: listing.previous }) : null
    return {
      bot: this.#bot(agent),
      changedAt: listing?.changedAt ?? null,
      previous: previous?.manifest.commands ?? null,
      problem: describeFailures(directory.failuresOf([...relays.urls, ...store.chat.option('indexers')])) || null,
    }
  }

  #activityOf(id: string): ConversationActivity | undefined {
    this.#activity ??= new Map(this.parts.store.chat.activity().map((activity) => [activity.conversation, activity]))
    return this.#activity.get(id)
  }

  #row(address: Address): ConversationRow {
    const { store, directory } = this.parts
    const id = conversationId(address)
    const activity = this.#activityOf(id)
    const text = (activity && store.chat.messages(id, 1)[0]?.message.content) ?? ''
    const name =
      address.kind === 'direct'
        ? this.#person(address.pubkey).name
        : (directory.channels.get(id)?.name ?? store.channels.nameOf(address.channel))
    const last = activity
      ? { text: text.slice(0, PREVIEW_LENGTH).toWellFormed(), at: Math.floor(activity.atMs / 1000) }
      : null
    const commandCount = address.kind === 'direct' ? (this.#bot(address.pubkey)?.commands.length ?? 0) : 0
    return { id, address, name, last, commandCount, unread: activity?.unread ?? 0, unsent: activity?.unsent ?? 0 }
  }

  /** The name that the owner accepted comes before the one that a key gives itself. */
  #person(pubkey: string): Person {
    const { store, roster } = this.parts
    return remembered(this.#people, pubkey, () => {
      const agent = roster().get(pubkey)
      const name = agent?.name ?? store.profiles.of(pubkey)?.name ?? (pubkey === store.owner.pubkey ? 'You' : null)
      return { pubkey, name: agent?.isRevoked ? `Revoked: ${name ?? 'an agent'}` : name }
    })
  }

  /** The owner's agents come first, so that no stranger can crowd them out or head the menu. */
  #menuOf(recentFirst: string[]): BotView[] {
    const roster = this.parts.roster()
    const ownFirst = (a: string, b: string): number => Number(!roster.get(a)) - Number(!roster.get(b))
    const bots: BotView[] = []
    for (const pubkey of recentFirst.toSorted(ownFirst)) {
      const bot = bots.length < MOST_BOTS && this.#bot(pubkey)
      if (bot) bots.push(bot)
    }
    return bots.sort((a, b) => ownFirst(a.pubkey, b.pubkey) || compareNames(a.name ?? a.pubkey, b.name ?? b.pubkey))
  }

  #bot(pubkey: string): BotView | null {
    const parsed = this.parts.rooms.isRevoked(pubkey)
      ? null
      : manifestOf(this.parts.directory.event(pubkey, MANIFEST_KIND))
    return parsed && { ...this.#person(pubkey), commands: parsed.manifest.commands, hidden: parsed.hidden }
  }

  #message({ message, state, problem }: StoredMessage): MessageView {
    return {
      id: message.id,
      author: this.#person(message.pubkey),
      isOwn: state !== 'received',
      text: message.content,
      at: message.created_at,
      parent: parentOf(message),
      bot: addressedBots(message.tags)?.[0] ?? null,
      state,
      problem: problem ?? null,
    }
  }

  #audience(address: Address): string | null {
    if (address.kind === 'direct') return null
    const details = this.parts.directory.channels.get(conversationId(address))
    return details?.isPrivate
      ? `This channel's ${counted(details.members.length, 'member')} and the relay's operator can read what you send.`
      : `Anyone who can sign in to ${hosts([address.relay])} can read what you send.`
  }

  #trouble(conversation: Conversation, down: RelayFailure[]): ChatNotice[] {
    const failures = this.parts.directory.failuresOf(this.parts.rooms.sourcesOf(conversation))
    const unasked = failures.filter((failure) => !down.some(({ url }) => url === failure.url))
    const notice = (opening: string, list: RelayFailure[]): ChatNotice[] =>
      list.length > 0 ? [{ text: `${opening} ${describeFailures(list)}`, remedy: 'retry' }] : []
    return [...notice('Messages are not arriving from', down), ...notice('Commands could not be looked up on', unasked)]
  }

  /** What Buzz's relay, or a bot's own setup, keeps a private conversation from doing. */
  #limits(conversation: Conversation, { undated, listless }: MessageSender): ChatNotice[] {
    const { address, relay } = conversation
    if (address.kind !== 'direct') return []
    if (this.parts.rooms.isRevoked(address.pubkey)) return [{ text: REVOKED, remedy: null }]
    const { usable, refused } = this.parts.rooms.inboxOf(address.pubkey, relay)
    const relays = this.parts.rooms.relaysOf(conversation)
    const notices: ChatNotice[] = []
    if (usable.length === 0 && refused.length > 0) {
      const why = `This bot listens on ${hosts(refused)}, which is unencrypted or on this computer, and is not one of your relays.`
      notices.push({ text: `${why} Messages go to ${hosts(relays)}. To use it, add it in Settings.`, remedy: null })
    } else if (usable.length === 0 && this.parts.directory.wasAskedAbout(address.pubkey)) {
      const why = relays.some((url) => listless.has(url))
        ? 'Like Buzz’s, this relay cannot tell where a bot listens or what commands it has'
        : 'This agent has not said where it takes private messages, so it may not answer'
      notices.push({
        text: `${why}. Yours go to ${hosts(relays)}. Buzz’s own agents read only channels.`,
        remedy: 'channel',
      })
    }
    const strict = relays.filter((url) => undated.has(url))
    if (strict.length > 0) {
      const text = `${hosts(strict)} refuses backdated messages, so yours carry their real time. They are still encrypted.`
      notices.push({ text, remedy: null })
    }
    return notices
  }
}
