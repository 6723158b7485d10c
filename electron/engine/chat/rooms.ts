import { DISCOVERY_KINDS, INBOX_RELAYS_KIND, inboxRelaysOf } from '../../../shared/node/chat/discovery'
import { conversationId, type Address } from '../../../shared/api/chat'
import { PROFILE_KIND } from '../../../shared/protocol/events/event'
import type { Roster } from '../../../shared/review/agents/roster'
import { FRESH_MS, type Directory } from './directory'
import type { Store } from '../store/store'
import type { Conversation } from '../store/chat'

/** Names and memberships change more rarely than manifests, and a channel has many. */
const NAMES_FRESH_MS = 300_000
const MOST_PARTICIPANTS = 1000
const MESSAGES_READ_FOR_SPEAKERS = 200
/** As many as one request can ask about. */
const AGENTS_PER_LOOKUP = 300

type Parts = {
  store: Pick<Store, 'chat' | 'profiles' | 'owner'>
  directory: Directory
  relays: { urls: string[] }
  roster(): Roster
}

/** Which conversations there are, who is in each, and which relays it may reach. */
export class Rooms {
  constructor(readonly parts: Parts) {}

  /** The owner's agents, but for revoked ones. */
  get agents(): string[] {
    return this.parts.roster().agents.flatMap(({ pubkey, isRevoked }) => (pubkey && !isRevoked ? pubkey : []))
  }

  isRevoked(pubkey: string): boolean {
    return this.parts.roster().get(pubkey)?.isRevoked === true
  }

  all(): Map<string, Conversation> {
    const channels = this.parts.relays.urls.flatMap((relay) =>
      (this.parts.directory.memberships.get(relay) ?? []).map((channel): Address => ({
        kind: 'channel',
        channel,
        relay,
      })),
    )
    const offered = [...this.agents.map((pubkey): Address => ({ kind: 'direct', pubkey })), ...channels]
    const conversations = [...offered.map((address) => ({ address })), ...this.parts.store.chat.conversations()]
    return new Map(conversations.map((conversation) => [conversationId(conversation.address), conversation]))
  }

  find(id: string | null | undefined): Conversation | undefined {
    return id ? this.all().get(id) : undefined
  }

  /** Where a key's private messages go, by its own list. */
  inboxOf(pubkey: string, named?: string): { usable: string[]; refused: string[] } {
    const chosen = [...this.parts.relays.urls, ...(named ? [named] : [])]
    return inboxRelaysOf(this.parts.directory.event(pubkey, INBOX_RELAYS_KIND), chosen)
  }

  /** Where messages are sent. A channel on a relay that the owner has since removed has nowhere, nor has a revoked key. */
  relaysOf({ address, relay }: Conversation): string[] {
    const own = this.parts.relays.urls
    if (address.kind === 'channel') return own.filter((url) => url === address.relay)
    if (this.isRevoked(address.pubkey)) return []
    const { usable } = this.inboxOf(address.pubkey, relay)
    return usable.length > 0 ? usable : relay ? [relay] : own
  }

  /** Where manifests are looked for. */
  sourcesOf(conversation: Conversation): string[] {
    const { address, relay } = conversation
    const likely = address.kind === 'direct' ? [...this.parts.relays.urls, ...(relay ? [relay] : [])] : []
    return [...likely, ...this.relaysOf(conversation), ...this.parts.store.chat.option('indexers')]
  }

  /** Recent speakers first. Where a relay keeps no member list, any of the owner's agents may be listening. */
  participantsOf(address: Address): string[] {
    if (address.kind === 'direct') return [address.pubkey]
    const id = conversationId(address)
    const members =
      this.parts.directory.channels.get(id)?.members.toSorted((a, b) => Number(b.isBot) - Number(a.isBot)) ?? []
    const present = members.length > 0 ? members.map(({ pubkey }) => pubkey) : this.agents
    const speakers = this.parts.store.chat.messages(id, MESSAGES_READ_FOR_SPEAKERS).map(({ message }) => message.pubkey)
    return [...new Set([...speakers, ...present])].slice(0, MOST_PARTICIPANTS)
  }

  /** Those with `"bot": true`. Buzz does not write that flag, so its `bot` role and the owner's roster count too. */
  botsAmong(everyone: string[], address: Address): string[] {
    const participants = everyone.filter((pubkey) => !this.isRevoked(pubkey))
    if (address.kind === 'direct') return participants
    const members = this.parts.directory.channels.get(conversationId(address))?.members ?? []
    const known = new Set([...this.agents, ...members.filter(({ isBot }) => isBot).map(({ pubkey }) => pubkey)])
    return participants.filter((pubkey) => known.has(pubkey) || this.parts.store.profiles.of(pubkey)?.isBot)
  }

  async discoverChannels(): Promise<void> {
    const kept = this.parts.store.chat.conversations().map(({ address }) => address)
    const { store, directory, relays } = this.parts
    const discover = async (relay: string): Promise<void> => {
      await directory.fetchMemberships(relay, store.owner.pubkey, NAMES_FRESH_MS)
      const added = kept.flatMap((address) =>
        address.kind === 'channel' && address.relay === relay ? address.channel : [],
      )
      await directory.fetchChannels(relay, [...(directory.memberships.get(relay) ?? []), ...added], NAMES_FRESH_MS)
    }
    await Promise.all(relays.urls.map(discover))
  }

  /**
   * So that the list can mark the agents that have commands. It asks only the owner's relays, and under a topic of its
   * own, so that opening a conversation still finds a bot that has started since.
   */
  async discoverAgents(): Promise<void> {
    const { directory, relays } = this.parts
    await directory.fetch(relays.urls, DISCOVERY_KINDS, this.agents, NAMES_FRESH_MS, 'agents')
  }

  /** Brings what is known of a conversation's bots up to date. A bot that was not there before is asked about at once. */
  async discover(conversation: Conversation, freshMs = FRESH_MS): Promise<void> {
    const { directory } = this.parts
    const { address } = conversation
    if (address.kind === 'direct') {
      const fetch = (): Promise<void> =>
        directory.fetch(this.sourcesOf(conversation), DISCOVERY_KINDS, [address.pubkey], freshMs)
      await fetch()
      // The first answers may have named the bot's inbox relays.
      return fetch()
    }
    const relays = this.relaysOf(conversation)
    for (const relay of relays) await directory.fetchChannels(relay, [address.channel], freshMs)
    const participants = this.participantsOf(address)
    await directory.fetch(relays, [PROFILE_KIND], participants, Math.max(freshMs, NAMES_FRESH_MS))
    await directory.fetch(this.sourcesOf(conversation), DISCOVERY_KINDS, this.botsAmong(participants, address), freshMs)
  }

  /** For an agent's page, which opens no conversation and so reaches only relays that the owner chose. */
  async discoverAgent(pubkey: string): Promise<void> {
    // The next page is likely another agent's, and one request serves them all.
    const { agents } = this
    const first = Math.floor(agents.indexOf(pubkey) / AGENTS_PER_LOOKUP) * AGENTS_PER_LOOKUP
    const nearby = first < 0 ? [pubkey] : agents.slice(first, first + AGENTS_PER_LOOKUP)
    await Promise.all([
      this.parts.directory.fetch(this.parts.relays.urls, DISCOVERY_KINDS, nearby),
      this.parts.directory.fetch(this.parts.store.chat.option('indexers'), DISCOVERY_KINDS, [pubkey]),
    ])
  }
}
