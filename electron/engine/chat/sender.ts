import { INBOX_RELAYS_KIND, inboxListTags } from '../../../shared/node/chat/discovery'
import {
  CHANNEL_MESSAGE_KIND,
  compose,
  DIRECT_MESSAGE_KIND,
  type Message,
  type MessageTemplate,
} from '../../../shared/protocol/chat/messages'
import { askEach, describeFailures, fetchEvents, isUnknownKind } from '../../../shared/node/chat/relays'
import { publishWrapped, type RelayFailure, type Reach } from '../../../shared/node/chat/relays'
import { botTags } from '../../../shared/protocol/commands'
import { conversationId, type Address } from '../../../shared/api/chat'
import type { RelayConnection } from '../../../shared/node/relay/connection'
import { RelayError } from '../../../shared/node/relay/relay-error'
import type { Signer } from '../../../shared/protocol/events/signer'
import { ok, type Result } from '../../../shared/protocol/base/result'
import { nowSeconds } from '../../../shared/protocol/base/time'
import type { Store } from '../store/store'
import type { Directory } from './directory'
import type { Rooms } from './rooms'
import type { Conversation, StoredMessage } from '../store/chat'

type Parts = {
  store: Pick<Store, 'chat' | 'write'>
  rooms: Rooms
  directory: Directory
  relays: { urls: string[] }
  signer: Signer
  reach: Reach
  onChange(): void
  onFailure(error: unknown): void
}

const INTERRUPTED = 'Countersign closed before a relay confirmed it.'
const UNCERTAIN = 'It may have arrived all the same; a retry does not make it a second message.'

/** In a channel the `p` tag is what wakes a Buzz agent. The `bot` tag only routes commands. */
function templateOf(address: Address, content: string, to: string | null): MessageTemplate {
  const routing = to && content.startsWith('/') ? botTags([to]) : []
  return address.kind === 'direct'
    ? { kind: DIRECT_MESSAGE_KIND, content, tags: [['p', address.pubkey], ...routing] }
    : { kind: CHANNEL_MESSAGE_KIND, content, tags: [['h', address.channel], ...(to ? [['p', to]] : []), ...routing] }
}

function explain(failures: RelayFailure[], { kind }: Address): string {
  if (failures.length === 0) return "This channel's relay is no longer one of yours. Add it again in Settings."
  const remedy = failures.some(({ error }) => isUnknownKind(error))
    ? ` It does not carry ${kind === 'direct' ? 'private messages: use a channel' : 'channels: write to the bot privately'}.`
    : failures.some(({ error }) => error.reply.includes('not a channel member'))
      ? ' Join the channel in Buzz, or write to the bot privately.'
      : failures.some(({ error }) => error.message.includes('cannot carry private messages'))
        ? ' Use a channel, or another relay.'
        : ''
  return describeFailures(failures) + remedy
}

/** Stores a message, then sends it. Nothing is resent unasked: a command that runs hours late can do harm. */
export class MessageSender {
  /** Relays that were found to refuse backdated wraps, and inbox lists. */
  readonly undated = new Set<string>()
  readonly listless = new Set<string>()
  readonly #lines = new Map<string, Promise<void>>()
  #lastAtMs = 0

  constructor(readonly parts: Parts) {}

  /** For what an earlier run left half sent. */
  failInterrupted(): void {
    const { store } = this.parts
    for (const stored of store.chat.sending().filter(({ conversation }) => !this.#lines.has(conversation)))
      store.chat.save({ ...stored, state: 'failed', problem: `${INTERRUPTED} ${UNCERTAIN}`, mayHaveArrived: true })
  }

  send(conversation: Conversation, text: string, to: string | null): Result<null> {
    const { store } = this.parts
    const message = this.#compose(templateOf(conversation.address, text, to))
    if (!message.ok) return message
    const stored: StoredMessage = {
      conversation: conversationId(conversation.address),
      message: message.value,
      state: 'sending',
    }
    store.write(() => {
      store.chat.keep({ ...conversation, hasSent: true })
      store.chat.save(stored)
    })
    this.#inOrder(stored, () => this.#deliver(conversation, stored))
    return ok(null)
  }

  /** A message that may have arrived keeps its id, which a bot runs once. Any other is dated afresh. */
  retry(conversation: Conversation, failed: StoredMessage): void {
    const { store } = this.parts
    const stored: StoredMessage = { ...failed, state: 'sending', problem: undefined }
    store.chat.save(stored)
    this.#inOrder(stored, async () => {
      const isHeld = stored.mayHaveArrived ? await this.#isHeld(conversation, stored.message) : false
      if (isHeld) return store.chat.save({ ...stored, state: 'sent' })
      const again = this.#compose({ ...stored.message, tags: stored.message.tags.filter(([name]) => name !== 'ms') })
      if (isHeld === undefined || !again.ok) return this.#deliver(conversation, stored)
      const fresh = { ...stored, message: again.value, mayHaveArrived: false }
      store.write(() => {
        store.chat.discard(stored)
        store.chat.save(fresh)
      })
      return this.#deliver(conversation, fresh)
    })
  }

  #compose(template: MessageTemplate): Result<Message> {
    this.#lastAtMs = Math.max(Date.now(), this.#lastAtMs + 1)
    return compose(template, this.parts.signer.pubkey, this.#lastAtMs)
  }

  #inOrder({ conversation }: StoredMessage, work: () => Promise<void>): void {
    const { onChange, onFailure } = this.parts
    const line = this.#lines.get(conversation) ?? Promise.resolve()
    this.#lines.set(conversation, line.then(work).then(onChange, onFailure))
  }

  /** Undefined when there is no telling: only its recipient can read a wrap back. */
  async #isHeld(conversation: Conversation, { id, kind, pubkey, created_at }: Message): Promise<boolean | undefined> {
    if (conversation.address.kind === 'direct') return undefined
    const { rooms, reach } = this.parts
    // Some relays never answer a filter with both ids and a tag, so the message is asked for by its time.
    const second = { since: created_at, until: created_at }
    const filter = { kinds: [kind], authors: [pubkey], '#h': [conversation.address.channel], ...second }
    const { answers } = await askEach(rooms.relaysOf(conversation), (url) =>
      reach(url, (connection) => fetchEvents(connection, [filter])),
    )
    return answers.size > 0 ? [...answers.values()].flat().some((event) => event.id === id) : undefined
  }

  async #deliver(conversation: Conversation, stored: StoredMessage): Promise<void> {
    const { store, rooms, directory, relays, signer, reach, onChange, onFailure } = this.parts
    const { address } = conversation
    const { message } = stored
    if (address.kind === 'direct') {
      if (!directory.event(address.pubkey, INBOX_RELAYS_KIND)) await rooms.discover(conversation, Infinity)
      await this.#publishInboxList(conversation)
    }
    let { mayHaveArrived } = stored
    const publish = async (connection: RelayConnection): Promise<void> => {
      try {
        if (address.kind === 'channel') await connection.publish(signer.sign(message))
        else if (!(await publishWrapped(connection, message, signer, address.pubkey)).isBackdated)
          this.undated.add(connection.options.url)
      } catch (error) {
        mayHaveArrived ||= error instanceof RelayError && (error.reply === '' || error.fault === 'relay-error')
        throw error
      }
    }
    const settle = (outcome: Pick<StoredMessage, 'state' | 'problem' | 'mayHaveArrived'>): void => {
      if (store.chat.stateOf(message.id, stored.conversation) === 'sending') store.chat.save({ ...stored, ...outcome })
      onChange()
    }
    const { answers, failures } = await askEach(rooms.relaysOf(conversation), async (url) => {
      await reach(url, publish)
      settle({ state: 'sent' })
    })
    if (answers.size === 0) {
      const problem = explain(failures, address) + (mayHaveArrived ? ` ${UNCERTAIN}` : '')
      return settle({ state: 'failed', problem, mayHaveArrived })
    }
    if (address.kind !== 'direct') return
    // NIP-17's copy to oneself, for the owner's other computers. The message is sent with or without it.
    const copy = (url: string): Promise<unknown> =>
      reach(url, (connection) => publishWrapped(connection, message, signer, signer.pubkey))
    askEach(relays.urls, copy).catch(onFailure)
  }

  /** Tells bots where to answer. A list from another of the owner's clients, or one that may exist unseen, is left alone. */
  async #publishInboxList(conversation: Conversation): Promise<void> {
    const { store, rooms, directory, relays, signer, reach } = this.parts
    const own = relays.urls
    const sources = rooms.sourcesOf(conversation)
    const tags = inboxListTags(own)
    const isDue = (): boolean => {
      const held = directory.event(signer.pubkey, INBOX_RELAYS_KIND)
      return !held || (held.id === store.chat.option('inboxListId') && String(held.tags) !== String(tags))
    }
    const targets = own.filter((url) => !this.listless.has(url))
    if (!isDue() || targets.length === 0 || directory.failuresOf(sources).length > 0) return
    await directory.fetch(sources, [INBOX_RELAYS_KIND], [signer.pubkey], 0)
    if (!isDue() || directory.failuresOf(sources).length > 0) return
    const created_at = Math.max(nowSeconds(), (directory.event(signer.pubkey, INBOX_RELAYS_KIND)?.created_at ?? 0) + 1)
    const list = signer.sign({ kind: INBOX_RELAYS_KIND, tags, created_at })
    const { answers, failures } = await askEach(targets, (url) => reach(url, (connection) => connection.publish(list)))
    for (const { url, error } of failures) if (error.fault === 'refused') this.listless.add(url)
    if (answers.size > 0)
      store.write(() => {
        store.chat.saveOption('inboxListId', list.id)
        directory.add(list)
      })
  }
}
