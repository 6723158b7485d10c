import { parseChannelId } from '../../../shared/node/chat/channels'
import { INBOX_RELAYS_KIND, manifestOf } from '../../../shared/node/chat/discovery'
import type { Transport } from '../../../shared/node/relay/transport'
import type { Message } from '../../../shared/protocol/chat/messages'
import { isPublicKey } from '../../../shared/protocol/events/signatures'
import type { Signer } from '../../../shared/protocol/events/signer'
import type { Roster } from '../../../shared/review/agents/roster'
import { reachWith } from '../../../shared/node/chat/relays'
import { MANIFEST_KIND, scanInvocation, trimWhiteSpace } from '../../../shared/protocol/commands'
import type { Handlers } from '../../../shared/api/calls'
import { conversationId, type ChatCalls, type ChatTopics } from '../../../shared/api/chat'
import { parsePublicKey } from '../../../shared/protocol/events/keys'
import { isUnencryptedRemote, parseRelayUrl } from '../../../shared/protocol/events/relay-url'
import { fail, ok, type Result } from '../../../shared/protocol/base/result'
import { isWriteFailure } from '../../../shared/node/sqlite/database'
import { nowSeconds } from '../../../shared/protocol/base/time'
import type { Ingest } from '../ingest/ingest'
import type { Store } from '../store/store'
import { Pacer } from '../../../shared/node/threads/pacer'
import { Directory } from './directory'
import { Listening } from './listening'
import { paced } from './paced-transport'
import { Receiver } from './receiver'
import { Rooms } from './rooms'
import { Sender } from './sender'
import { ChatTables, type Conversation } from '../store/chat'
import { REVOKED, Views } from './views'

const NOT_A_KEY = 'No secret key belongs to this public key. Check it for a typo.'
/** An older message is history being read, which redraws the screen less often. */
const LIVE_SECONDS = 10
const MOST_RECENTS = 8
const MOST_INDEXERS = 10
/** Moving through the list does not count as opening each conversation on the way. */
const OPEN_AFTER_MS = 200

export type ChatSetup = {
  store: Store
  signer: Signer
  transport: Transport
  relays: Pick<Ingest, 'urls' | 'live' | 'listen'>
  roster(): Roster
  /** Resolves once the drafts are in. They come before chat. */
  caughtUp(): Promise<void>
  publish<Name extends keyof ChatTopics>(name: Name, value: ChatTopics[Name]): void
  /** Aborts just before the store closes. */
  signal: AbortSignal
  onFailure(error: unknown): void
}

export const chatHandlers = (setup: ChatSetup): Handlers<ChatCalls> => new Chat(setup).calls

/** The Commands screen's end of the engine. It is idle until first used or, where conversations exist, until the drafts are in. */
class Chat {
  readonly #tables: ChatTables
  readonly #directory: Directory
  readonly #rooms: Rooms
  readonly #sender: Sender
  readonly #listening: Listening
  readonly #newViews: () => Views
  readonly #pacer = new Pacer(() => this.#guarded(() => this.#publish()))
  readonly #speakers = new Pacer(() => this.#guarded(() => this.#meetSpeakers()))
  readonly #published = new Map<string, string>()
  #shown?: { id: string | null; limit: number }
  #opening?: ReturnType<typeof setTimeout>
  #discoveries = 0

  constructor(readonly setup: ChatSetup) {
    const { store, signer, transport, relays, roster, signal } = setup
    const [owner, onChange, onFailure] = [signer.pubkey, this.#changed, this.#failed]
    const dialling = { signer, transport: paced(transport), signal }
    const reach = reachWith((url) => this.#listening.connection(url), dialling)
    const tables = (this.#tables = new ChatTables(store.db, store.vault))
    const directory = (this.#directory = new Directory({ store, tables, reach, signal, onChange }))
    const rooms = (this.#rooms = new Rooms({ owner, tables, directory, relays, roster }))
    const receiver = new Receiver({ store, tables, rooms, signer, signal, onMessage: this.#heard, onFailure })
    this.#sender = new Sender({ store, tables, rooms, directory, relays, signer, reach, onChange, onFailure })
    const sockets = { dialling, onChange, onFailure }
    this.#listening = new Listening({ owner, tables, rooms, receiver, relays, sockets })
    this.#newViews = () => new Views({ store, tables, rooms, directory, relays, roster })
    signal.addEventListener('abort', () => {
      this.#pacer.stop()
      this.#speakers.stop()
      clearTimeout(this.#opening)
    })
    const listenIfAnyKept = (): unknown => tables.conversations().length > 0 && this.#listen()
    setup.caughtUp().then(listenIfAnyKept).catch(onFailure)
  }

  async #listen(): Promise<void> {
    const { store, signer, relays, caughtUp, signal } = this.setup
    await caughtUp()
    if (signal.aborted || !this.#listening.start()) return
    let urls = String(relays.urls)
    relays.listen(() => urls !== (urls = String(relays.urls)) && this.#changed())
    this.#retryAsRelaysReturn()
    store.changes.listen(({ agents }) => agents.size > 0 && this.#shown && this.#pacer.request(true))
    this.#changed()
    await this.#directory.fetch(relays.urls, [INBOX_RELAYS_KIND], [signer.pubkey])
  }

  /** Chat has sockets of its own, which would otherwise call a relay down while the inbox says that it is back. */
  #retryAsRelaysReturn(): void {
    const { relays } = this.setup
    const liveNow = (): string[] => relays.urls.filter((url) => relays.live(url))
    let live = liveNow()
    relays.listen(() => {
      const before = live
      live = liveNow()
      const returned = live.filter((url) => !before.includes(url))
      for (const url of returned) this.#listening.retry(url)
      if (this.#directory.failuresOf(returned).length === 0) return
      this.#directory.expire()
      if (this.#shown) this.#discoverSoon()
    })
  }

  readonly calls: Handlers<ChatCalls> = {
    showConversation: (shown) => {
      if (!this.#shown) this.#guarded(() => this.#sender.failInterrupted())
      this.#shown = shown
      this.#discoverSoon()
      this.#publish()
    },
    refreshConversation: () => {
      this.#directory.expire()
      this.#listening.retry()
      this.#discoverSoon()
      this.#publish()
    },
    addBot: ({ publicKey, relay }) => {
      const pubkey = parsePublicKey(publicKey)
      if (!pubkey.ok) return pubkey
      if (pubkey.value === this.setup.signer.pubkey) return fail("This is your own key. Give the bot's.")
      if (!isPublicKey(pubkey.value)) return fail(NOT_A_KEY)
      if (this.#rooms.isRevoked(pubkey.value)) return fail(REVOKED)
      const url = relay.trim() === '' ? ok(undefined) : this.#parseRelay(relay)
      if (!url.ok) return url
      const isNew = !this.#find(pubkey.value)
      const id = this.#keep({
        address: { kind: 'direct', pubkey: pubkey.value },
        ...(url.value && { relay: url.value }),
      })
      if (isNew && this.#tables.forgetUnkeptWraps()) this.#listening.restart()
      return ok(id)
    },
    addChannel: ({ channel, relay }) => {
      const id = parseChannelId(channel)
      if (!id.ok) return id
      if (!this.setup.relays.urls.includes(relay)) return fail('Choose one of your relays. Add others in Settings.')
      return ok(this.#keep({ address: { kind: 'channel', channel: id.value, relay } }))
    },
    removeConversation: ({ id }) => {
      this.#tables.remove(id)
      this.#listening.opened = undefined
      this.#publish()
    },
    markRead: ({ id }) => {
      this.#tables.markRead(id)
      this.#changed()
    },
    sendMessage: ({ id, text, to }) => {
      const conversation = this.#find(id)
      const content = trimWhiteSpace(text)
      if (!conversation) return fail('This conversation is no longer there. Open it again.')
      if (conversation.address.kind === 'direct' && !isPublicKey(id)) return fail(NOT_A_KEY)
      if (this.#rooms.isRevoked(id)) return fail(REVOKED)
      if (content === '') return fail('The message is empty.')
      const sent = this.#sender.send(conversation, content, to)
      if (sent.ok && to) this.#guarded(() => this.#noteRecent(to, content))
      this.#publish()
      return sent
    },
    retryMessage: ({ messageId }) => {
      const failed = this.#tables.failed(messageId)
      const conversation = failed && this.#find(failed.conversation)
      if (!conversation || this.#rooms.isRevoked(failed.conversation)) return
      this.#directory.expire()
      this.#listening.retry()
      this.#sender.retry(conversation, failed)
      this.#publish()
    },
    discardMessage: ({ messageId }) => {
      const failed = this.#tables.failed(messageId)
      if (failed) this.#tables.discard(failed)
      this.#publish()
    },
    setIndexers: ({ urls }) => {
      if (urls.length > MOST_INDEXERS) return fail(`Name at most ${MOST_INDEXERS} relays.`)
      const indexers = new Set<string>()
      for (const [index, typed] of urls.entries()) {
        const url = this.#parseRelay(typed)
        if (!url.ok) return fail(`Address ${index + 1}: ${url.error}`)
        indexers.add(url.value)
      }
      this.#tables.saveOption('indexers', [...indexers])
      this.#discoverSoon()
      this.#publish()
      return ok(null)
    },
    agentManifest: async ({ agent, isFresh }) => {
      if (isFresh) await this.setup.caughtUp().then(() => this.#rooms.discoverAgent(agent))
      return this.#newViews().agentManifest(agent)
    },
  }

  #find(id: string | null | undefined): Conversation | undefined {
    return id ? this.#rooms.all().get(id) : undefined
  }

  #keep(conversation: Conversation): string {
    const id = conversationId(conversation.address)
    this.#tables.keep({ ...this.#tables.conversation(id), ...conversation })
    this.#publish()
    return id
  }

  #parseRelay(typed: string): Result<string> {
    const url = parseRelayUrl(typed)
    if (!url.ok || !isUnencryptedRemote(url.value) || this.setup.relays.urls.includes(url.value)) return url
    return fail('With ws:// the connection is not encrypted. Use wss://, or first allow this relay in Settings.')
  }

  #noteRecent(bot: string, text: string): void {
    const parsed = manifestOf(this.#directory.event(bot, MANIFEST_KIND))
    const command = parsed && scanInvocation(parsed.manifest, text)?.command.name
    if (!command) return
    const others = this.#tables.option('recents').filter((used) => used.bot !== bot || used.command !== command)
    this.#tables.saveOption('recents', [{ bot, command }, ...others].slice(0, MOST_RECENTS))
  }

  #discoverSoon(): void {
    clearTimeout(this.#opening)
    this.#opening = setTimeout(() => {
      this.#opening = undefined
      this.#discoveries++
      void this.#discover()
        .catch(this.#failed)
        .finally(() => {
          this.#discoveries--
          this.#changed()
        })
    }, OPEN_AFTER_MS)
  }

  async #discover(): Promise<void> {
    await this.#listen()
    const conversation = this.#find(this.#shown?.id)
    this.#listening.opened = conversation
    this.#changed()
    this.#rooms.discoverChannels().catch(this.#failed)
    this.#rooms.discoverAgents().catch(this.#failed)
    if (conversation) await this.#rooms.discover(conversation)
  }

  /** A new speaker in the open channel may be a bot that has just joined. */
  #meetSpeakers(): void {
    const { opened } = this.#listening
    if (opened?.address.kind === 'channel') this.#rooms.discover(opened, Infinity).catch(this.#failed)
  }

  #publish(): void {
    this.#listening.update()
    if (!this.#shown) return
    const views = this.#newViews()
    const conversation = this.#find(this.#shown.id)
    const view =
      conversation &&
      views.conversation(conversation, this.#shown.limit, this.#listening.failuresFor(conversation), this.#sender)
    const isRefreshing = this.#opening !== undefined || this.#discoveries > 0
    this.#publishIfNew('chat', views.overview())
    if (!view) return this.#publishIfNew('conversation', null)
    const { bots, ...rest } = view
    this.#publishIfNew('conversationBots', { id: view.id, bots })
    this.#publishIfNew('conversation', { ...rest, isRefreshing })
  }

  /** A value that is the same as its topic's last would only make the window redraw. */
  #publishIfNew<Name extends keyof ChatTopics>(name: Name, value: ChatTopics[Name]): void {
    const text = JSON.stringify(value)
    if (text !== this.#published.get(name)) this.setup.publish(name, value)
    this.#published.set(name, text)
  }

  readonly #heard = (conversation: string, { created_at }: Message): void => {
    this.#pacer.request(created_at < nowSeconds() - LIVE_SECONDS)
    if (conversation === this.#shown?.id) this.#speakers.request(true)
  }

  #guarded(work: () => void): void {
    try {
      if (!this.setup.signal.aborted) work()
    } catch (error) {
      this.#failed(error)
    }
  }

  readonly #changed = (): void => {
    if (!this.setup.signal.aborted) this.#pacer.request(false)
  }

  /** Work that was under way when the store closed fails for that reason alone. A full disk is the inbox's to report. */
  readonly #failed = (error: unknown): void => {
    if (!this.setup.signal.aborted && !isWriteFailure(error)) this.setup.onFailure(error)
  }
}
