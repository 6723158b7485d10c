import { parseChannelId } from '../../../shared/node/chat/channels'
import { INBOX_RELAYS_KIND, manifestOf } from '../../../shared/node/chat/discovery'
import { canEncryptTo } from '../../../shared/protocol/chat/gift-wrap'
import { reachWith } from '../../../shared/node/chat/relays'
import { MANIFEST_KIND, scanInvocation, trimWhiteSpace } from '../../../shared/protocol/commands'
import type { Handlers } from '../../../shared/api/calls'
import { conversationId, type ChatCalls } from '../../../shared/api/chat'
import { parsePublicKey } from '../../../shared/protocol/events/keys'
import { isUnencryptedRemote, parseRelayUrl } from '../../../shared/protocol/events/relay-url'
import { fail, ok, type Result } from '../../../shared/protocol/base/result'
import { isWriteFailure } from '../../../shared/node/sqlite/database'
import { nowSeconds } from '../../../shared/protocol/base/time'
import { changesOnly } from './changes-only'
import type { EngineContext } from '../context'
import type { Publish } from '../contract'
import { Pacer } from '../../../shared/node/threads/pacer'
import { Directory } from './directory'
import { Listening } from './listening'
import { paced } from './paced-transport'
import { Receiver } from './receiver'
import { Rooms } from './rooms'
import { Sender } from './sender'
import { ChatStore, type Conversation } from './store'
import { Views } from './views'

const NOT_A_KEY = 'No secret key belongs to this public key. Check it for a typo.'
/** An older message is history being read, which redraws the screen less often. */
const LIVE_SECONDS = 10
const MOST_RECENTS = 8
const MOST_INDEXERS = 10
/** Moving through the list does not count as opening each conversation on the way. */
const OPEN_AFTER_MS = 200

/** The Commands screen's end of the engine. It is idle until first used or, where conversations exist, until the drafts are in. */
export class Chat {
  readonly #store: ChatStore
  readonly #rooms: Rooms
  readonly #sender: Sender
  readonly #listening: Listening
  readonly #pacer = new Pacer(() => this.#guarded(() => this.#publish()))
  readonly #speakers = new Pacer(() => this.#guarded(() => this.#meetSpeakers()))
  readonly #publishIfNew: Publish
  #shown?: { id: string | null; limit: number }
  #opening?: ReturnType<typeof setTimeout>
  #discoveries = 0

  constructor(readonly context: EngineContext) {
    const { store, transport, signal } = context
    this.#publishIfNew = changesOnly(context.publish)
    const hooks = { onChange: this.#changed, onFailure: this.#failed }
    const dialling = { identity: context.owner, transport: paced(transport), signal }
    const reach = reachWith((url) => this.#listening.connection(url), dialling)
    this.#store = new ChatStore(store.db, store.vault)
    this.#rooms = new Rooms(context, this.#store, new Directory(context, reach, this.#changed))
    this.#sender = new Sender(this.#rooms, reach, hooks)
    const receiver = new Receiver(context, this.#store, (id, { created_at }) => {
      this.#pacer.request(created_at < nowSeconds() - LIVE_SECONDS)
      if (id === this.#shown?.id) this.#speakers.request(true)
    })
    this.#listening = new Listening(this.#rooms, receiver, { dialling, ...hooks })
    signal.addEventListener('abort', () => {
      this.#pacer.stop()
      this.#speakers.stop()
      clearTimeout(this.#opening)
    })
    context
      .verified()
      .then(() => (this.#store.conversations().length > 0 ? this.#listen() : undefined))
      .catch(this.#failed)
  }

  /** Follows the conversations that are kept. Drafts come first, so it waits for their sync. */
  async #listen(): Promise<void> {
    await this.context.verified()
    if (this.context.signal.aborted || !this.#listening.start()) return
    let relays = String(this.context.relayUrls())
    this.context.onChange(() => {
      if (relays !== (relays = String(this.context.relayUrls()))) this.#changed()
    })
    this.#changed()
    await this.#rooms.directory.fetch(this.context.relayUrls(), [INBOX_RELAYS_KIND], [this.context.store.owner.pubkey])
  }

  readonly calls: Handlers<ChatCalls> = {
    showConversation: (shown) => {
      if (!this.#shown) this.#guarded(() => this.#sender.failInterrupted())
      this.#shown = shown
      this.#discoverSoon()
      this.#publish()
    },
    refreshConversation: () => {
      this.#rooms.directory.expire()
      this.#listening.retry()
      this.#discoverSoon()
      this.#publish()
    },
    addBot: ({ publicKey, relay }) => {
      const pubkey = parsePublicKey(publicKey)
      if (!pubkey.ok) return pubkey
      if (pubkey.value === this.context.store.owner.pubkey) return fail("This is your own key. Give the bot's.")
      if (!canEncryptTo(pubkey.value)) return fail(NOT_A_KEY)
      const url = relay.trim() === '' ? ok(undefined) : this.#parseRelay(relay)
      if (!url.ok) return url
      const isNew = !this.#find(pubkey.value)
      const id = this.#keep({
        address: { kind: 'direct', pubkey: pubkey.value },
        ...(url.value && { relay: url.value }),
      })
      if (isNew && this.#store.forgetUnkeptWraps()) this.#listening.restart()
      return ok(id)
    },
    addChannel: ({ channel, relay }) => {
      const id = parseChannelId(channel)
      if (!id.ok) return id
      if (!this.context.relayUrls().includes(relay)) return fail('Choose one of your relays. Add others in Settings.')
      return ok(this.#keep({ address: { kind: 'channel', channel: id.value, relay } }))
    },
    removeConversation: ({ id }) => {
      this.#store.remove(id)
      this.#listening.opened = undefined
      this.#publish()
    },
    markRead: ({ id }) => {
      this.#store.markRead(id)
      this.#changed()
    },
    sendMessage: ({ id, text, to }) => {
      const conversation = this.#find(id)
      const content = trimWhiteSpace(text)
      if (!conversation) return fail('This conversation is no longer there. Open it again.')
      if (conversation.address.kind === 'direct' && !canEncryptTo(id)) return fail(NOT_A_KEY)
      if (content === '') return fail('The message is empty.')
      const sent = this.#sender.send(conversation, content, to)
      if (sent.ok && to) this.#guarded(() => this.#noteRecent(to, content))
      this.#publish()
      return sent
    },
    retryMessage: ({ messageId }) => {
      const failed = this.#store.failed(messageId)
      const conversation = failed && this.#find(failed.conversation)
      if (!conversation) return
      this.#rooms.directory.expire()
      this.#listening.retry()
      this.#sender.retry(conversation, failed)
      this.#publish()
    },
    discardMessage: ({ messageId }) => {
      const failed = this.#store.failed(messageId)
      if (failed) this.#store.discard(failed)
      this.#publish()
    },
    setIndexers: ({ urls }) => {
      if (urls.length > MOST_INDEXERS) return fail(`Name at most ${MOST_INDEXERS} indexers.`)
      const indexers = new Set<string>()
      for (const [index, typed] of urls.entries()) {
        const url = this.#parseRelay(typed)
        if (!url.ok) return fail(`Address ${index + 1}: ${url.error}`)
        indexers.add(url.value)
      }
      this.#store.saveSetting('indexers', [...indexers])
      this.#discoverSoon()
      this.#publish()
      return ok(null)
    },
    agentManifest: async ({ agent, isFresh }) => {
      if (isFresh) await this.context.verified().then(() => this.#rooms.discoverAgent(agent))
      return new Views(this.#rooms).agentManifest(agent)
    },
  }

  #find(id: string | null | undefined): Conversation | undefined {
    return id ? this.#rooms.all().get(id) : undefined
  }

  #keep(conversation: Conversation): string {
    const id = conversationId(conversation.address)
    this.#store.keep({ ...this.#store.conversation(id), ...conversation })
    this.#publish()
    return id
  }

  #parseRelay(typed: string): Result<string> {
    const url = parseRelayUrl(typed)
    if (!url.ok || !isUnencryptedRemote(url.value) || this.context.relayUrls().includes(url.value)) return url
    return fail('With ws:// the connection is not encrypted. Use wss://, or first allow this relay in Settings.')
  }

  #noteRecent(bot: string, text: string): void {
    const parsed = manifestOf(this.#rooms.directory.event(bot, MANIFEST_KIND))
    const command = parsed && scanInvocation(parsed.manifest, text)?.command.name
    if (!command) return
    const others = this.#store.setting('recents').filter((used) => used.bot !== bot || used.command !== command)
    this.#store.saveSetting('recents', [{ bot, command }, ...others].slice(0, MOST_RECENTS))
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
    const views = new Views(this.#rooms)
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

  #guarded(work: () => void): void {
    try {
      if (!this.context.signal.aborted) work()
    } catch (error) {
      this.#failed(error)
    }
  }

  readonly #changed = (): void => {
    if (!this.context.signal.aborted) this.#pacer.request(false)
  }

  /** Work that was under way when the store closed fails for that reason alone. A full disk is the inbox's to report. */
  readonly #failed = (error: unknown): void => {
    if (!this.context.signal.aborted && !isWriteFailure(error)) this.context.onFailure(error)
  }
}
