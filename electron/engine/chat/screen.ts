import type { ChatTopics } from '../../../shared/api/chat'
import { Pacer } from '../../../shared/node/threads/pacer'
import { changeDetector } from '../../../shared/protocol/base/json'
import { nowSeconds } from '../../../shared/protocol/base/time'
import type { Message } from '../../../shared/protocol/chat/messages'
import type { Roster } from '../../../shared/review/agents/roster'
import type { Store } from '../store/store'
import type { Directory } from './directory'
import type { Listening } from './listening'
import type { Rooms } from './rooms'
import type { MessageSender } from './sender'
import { ChatViews } from './views'

/** An older message is history being read, which redraws the screen less often. */
const LIVE_SECONDS = 10
/** Moving through the list does not count as opening each conversation on the way. */
const OPEN_AFTER_MS = 200

type Shown = { id: string | null; limit: number }

export type ScreenParts = {
  store: Store
  relays: { urls: string[] }
  rooms: Rooms
  directory: Directory
  listening: Listening
  sender: MessageSender
  roster(): Roster
  startListening(): Promise<void>
  publish<Name extends keyof ChatTopics>(name: Name, value: ChatTopics[Name]): void
  signal: AbortSignal
  /** Runs work that no call is waiting for, and reports its failure. */
  guarded(work: () => unknown): void
}

/** Keeps the window's Commands screen current, and looks up the bots of the conversation that it has open. */
export class ChatScreen {
  shown?: Shown
  readonly #redraws = new Pacer(() => this.parts.guarded(() => this.publish()))
  readonly #speakers = new Pacer(() => this.parts.guarded(() => this.#meetSpeakers()))
  readonly #isNews = changeDetector()
  #opening?: ReturnType<typeof setTimeout>
  #discoveries = 0

  constructor(readonly parts: ScreenParts) {
    parts.store.changes.listen(({ agents }) => agents.size > 0 && this.shown && this.#redraws.request(true))
    parts.signal.addEventListener('abort', () => {
      this.#redraws.stop()
      this.#speakers.stop()
      clearTimeout(this.#opening)
    })
  }

  newViews(): ChatViews {
    return new ChatViews(this.parts)
  }

  show(shown: Shown): void {
    if (!this.shown) this.parts.guarded(() => this.parts.sender.failInterrupted())
    this.shown = shown
    this.discoverSoon()
    this.publish()
  }

  heard(conversation: string, { created_at }: Message): void {
    this.#redraws.request(created_at < nowSeconds() - LIVE_SECONDS)
    if (conversation === this.shown?.id) this.#speakers.request(true)
  }

  publishSoon(): void {
    if (!this.parts.signal.aborted) this.#redraws.request(false)
  }

  publish(): void {
    const { rooms, listening, sender } = this.parts
    listening.update()
    if (!this.shown) return
    const views = this.newViews()
    const conversation = rooms.find(this.shown.id)
    const view =
      conversation && views.conversation(conversation, this.shown.limit, listening.failuresFor(conversation), sender)
    const isRefreshing = this.#opening !== undefined || this.#discoveries > 0
    this.#publishIfNew('chat', views.overview())
    if (!view) return this.#publishIfNew('conversation', null)
    const { bots, ...rest } = view
    this.#publishIfNew('conversationBots', { id: view.id, bots })
    this.#publishIfNew('conversation', { ...rest, isRefreshing })
  }

  discoverSoon(): void {
    clearTimeout(this.#opening)
    this.#opening = setTimeout(() => this.parts.guarded(() => this.#discover()), OPEN_AFTER_MS)
  }

  async #discover(): Promise<void> {
    const { rooms, listening, startListening, guarded } = this.parts
    this.#opening = undefined
    this.#discoveries++
    try {
      await startListening()
      const conversation = (listening.opened = rooms.find(this.shown?.id))
      this.publishSoon()
      guarded(() => rooms.discoverChannels())
      guarded(() => rooms.discoverAgents())
      if (conversation) await rooms.discover(conversation)
    } finally {
      this.#discoveries--
      this.publishSoon()
    }
  }

  /** A new speaker in the open channel may be a bot that has just joined. */
  async #meetSpeakers(): Promise<void> {
    const { opened } = this.parts.listening
    if (opened?.address.kind === 'channel') await this.parts.rooms.discover(opened, Infinity)
  }

  /** A value that is the same as its topic's last would only make the window redraw. */
  #publishIfNew<Name extends keyof ChatTopics>(name: Name, value: ChatTopics[Name]): void {
    if (this.#isNews(name, value)) this.parts.publish(name, value)
  }
}
