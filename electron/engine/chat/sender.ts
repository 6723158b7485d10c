import { INBOX_RELAYS_KIND, inboxListTags } from '../../../shared/node/chat/discovery'
import {
  CHANNEL_MESSAGE_KIND,
  compose,
  DIRECT_MESSAGE_KIND,
  type Draft,
  type Message,
} from '../../../shared/protocol/chat/messages'
import { askEach, describeFailures, fetchEvents, isUnknownKind, publishSigned } from '../../../shared/node/chat/relays'
import { publishWrapped, type Failure, type Reach } from '../../../shared/node/chat/relays'
import { botTags } from '../../../shared/protocol/commands'
import { conversationId, type Address } from '../../../shared/api/chat'
import type { RelayConnection } from '../../../shared/node/relay/connection'
import { RelayError } from '../../../shared/node/relay/relay-error'
import { signEvent } from '../../../shared/protocol/events/signatures'
import { ok, type Result } from '../../../shared/protocol/base/result'
import { nowSeconds } from '../../../shared/protocol/base/time'
import type { Rooms } from './rooms'
import type { Conversation, StoredMessage } from './store'

const INTERRUPTED = 'Countersign closed before a relay confirmed it.'
const UNCERTAIN = 'It may have arrived all the same; a retry does not make it a second message.'

/** In a channel the `p` tag is what wakes a Buzz agent. The `bot` tag only routes commands. */
function draftOf(address: Address, content: string, to: string | null): Draft {
  const routing = to && content.startsWith('/') ? botTags([to]) : []
  return address.kind === 'direct'
    ? { kind: DIRECT_MESSAGE_KIND, content, tags: [['p', address.pubkey], ...routing] }
    : { kind: CHANNEL_MESSAGE_KIND, content, tags: [['h', address.channel], ...(to ? [['p', to]] : []), ...routing] }
}

function explain(failures: Failure[], { kind }: Address): string {
  if (failures.length === 0) return "This channel's relay is no longer one of yours. Add it again in Settings."
  const remedy = failures.some(({ error }) => isUnknownKind(error))
    ? ` It does not carry ${kind === 'direct' ? 'private messages: use a channel' : 'channels: write to the bot privately'}.`
    : failures.some(({ error }) => error.reply.includes('not a channel member'))
      ? ' Join the channel in Buzz, or write to the bot privately.'
      : ''
  return describeFailures(failures) + remedy
}

/** Stores a message, then sends it. Nothing is resent unasked: a command that runs hours late can do harm. */
export class Sender {
  /** Relays that were found to refuse backdated wraps, and inbox lists. */
  readonly undated = new Set<string>()
  readonly listless = new Set<string>()
  readonly #lines = new Map<string, Promise<void>>()
  #lastAtMs = 0

  constructor(
    readonly rooms: Rooms,
    readonly reach: Reach,
    readonly hooks: { onChange(): void; onFailure(error: unknown): void },
  ) {}

  /** For what an earlier run left half sent. */
  failInterrupted(): void {
    const { store } = this.rooms
    for (const stored of store.sending().filter(({ conversation }) => !this.#lines.has(conversation)))
      store.save({ ...stored, state: 'failed', problem: `${INTERRUPTED} ${UNCERTAIN}`, mayHaveArrived: true })
  }

  send(conversation: Conversation, text: string, to: string | null): Result<null> {
    const { store } = this.rooms
    const message = this.#compose(draftOf(conversation.address, text, to))
    if (!message.ok) return message
    const stored: StoredMessage = {
      conversation: conversationId(conversation.address),
      message: message.value,
      state: 'sending',
    }
    store.db.transaction(() => {
      store.keep({ ...conversation, hasSent: true })
      store.save(stored)
    })
    this.#inOrder(stored, () => this.#deliver(conversation, stored))
    return ok(null)
  }

  /** A message that may have arrived keeps its id, which a bot runs once. Any other is dated afresh. */
  retry(conversation: Conversation, failed: StoredMessage): void {
    const { store } = this.rooms
    const stored: StoredMessage = { ...failed, state: 'sending', problem: undefined }
    store.save(stored)
    this.#inOrder(stored, async () => {
      const isHeld = stored.mayHaveArrived ? await this.#isHeld(conversation, stored.message) : false
      if (isHeld) return store.save({ ...stored, state: 'sent' })
      const again = this.#compose({ ...stored.message, tags: stored.message.tags.filter(([name]) => name !== 'ms') })
      if (isHeld === undefined || !again.ok) return this.#deliver(conversation, stored)
      const fresh = { ...stored, message: again.value, mayHaveArrived: false }
      store.db.transaction(() => {
        store.discard(stored)
        store.save(fresh)
      })
      return this.#deliver(conversation, fresh)
    })
  }

  #compose(draft: Draft): Result<Message> {
    this.#lastAtMs = Math.max(Date.now(), this.#lastAtMs + 1)
    return compose(draft, this.rooms.context.store.owner.pubkey, this.#lastAtMs)
  }

  #inOrder({ conversation }: StoredMessage, work: () => Promise<void>): void {
    const { onChange, onFailure } = this.hooks
    const line = this.#lines.get(conversation) ?? Promise.resolve()
    this.#lines.set(conversation, line.then(work).then(onChange, onFailure))
  }

  /** Undefined when there is no telling: only its recipient can read a wrap back. */
  async #isHeld(conversation: Conversation, { id, kind }: Message): Promise<boolean | undefined> {
    if (conversation.address.kind === 'direct') return undefined
    const filter = { ids: [id], kinds: [kind], '#h': [conversation.address.channel] }
    const { answers } = await askEach(this.rooms.relaysOf(conversation), (url) =>
      this.reach(url, (connection) => fetchEvents(connection, [filter])),
    )
    return answers.size > 0 ? [...answers.values()].flat().length > 0 : undefined
  }

  async #deliver(conversation: Conversation, stored: StoredMessage): Promise<void> {
    const { store, context } = this.rooms
    const { owner } = context
    const { address } = conversation
    const { message } = stored
    if (address.kind === 'direct') {
      if (!this.rooms.directory.event(address.pubkey, INBOX_RELAYS_KIND))
        await this.rooms.discover(conversation, Infinity)
      await this.#publishInboxList(conversation)
    }
    let { mayHaveArrived } = stored
    const publish = async (connection: RelayConnection): Promise<void> => {
      try {
        if (address.kind === 'channel') await publishSigned(connection, message, owner)
        else if (!(await publishWrapped(connection, message, owner, address.pubkey)).isBackdated)
          this.undated.add(connection.options.url)
      } catch (error) {
        mayHaveArrived ||= error instanceof RelayError && (error.reply === '' || error.fault === 'relay-error')
        throw error
      }
    }
    const settle = (outcome: Pick<StoredMessage, 'state' | 'problem' | 'mayHaveArrived'>): void => {
      if (store.stateOf(message.id, stored.conversation) === 'sending') store.save({ ...stored, ...outcome })
      this.hooks.onChange()
    }
    const { answers, failures } = await askEach(this.rooms.relaysOf(conversation), async (url) => {
      await this.reach(url, publish)
      settle({ state: 'sent' })
    })
    if (answers.size === 0) {
      const problem = explain(failures, address) + (mayHaveArrived ? ` ${UNCERTAIN}` : '')
      return settle({ state: 'failed', problem, mayHaveArrived })
    }
    if (address.kind !== 'direct') return
    // NIP-17's copy to oneself, for the owner's other computers. The message is sent with or without it.
    const copy = (url: string): Promise<unknown> =>
      this.reach(url, (connection) => publishWrapped(connection, message, owner, owner.pubkey))
    askEach(context.relayUrls(), copy).catch(this.hooks.onFailure)
  }

  /** Tells bots where to answer. A list from another of the owner's clients, or one that may exist unseen, is left alone. */
  async #publishInboxList(conversation: Conversation): Promise<void> {
    const { store, context, directory } = this.rooms
    const { owner } = context
    const own = context.relayUrls()
    const sources = this.rooms.sourcesOf(conversation)
    const tags = inboxListTags(own)
    const isDue = (): boolean => {
      const held = directory.event(owner.pubkey, INBOX_RELAYS_KIND)
      return !held || (held.id === store.setting('inboxListId') && String(held.tags) !== String(tags))
    }
    const targets = own.filter((url) => !this.listless.has(url))
    if (!isDue() || targets.length === 0 || directory.failuresOf(sources).length > 0) return
    await directory.fetch(sources, [INBOX_RELAYS_KIND], [owner.pubkey], 0)
    if (!isDue() || directory.failuresOf(sources).length > 0) return
    const created_at = Math.max(nowSeconds(), (directory.event(owner.pubkey, INBOX_RELAYS_KIND)?.created_at ?? 0) + 1)
    const list = signEvent({ kind: INBOX_RELAYS_KIND, tags, created_at }, owner)
    const { answers, failures } = await askEach(targets, (url) =>
      this.reach(url, (connection) => connection.publish(list)),
    )
    for (const { url, error } of failures) if (error.fault === 'refused') this.listless.add(url)
    if (answers.size > 0)
      store.db.transaction(() => {
        store.saveSetting('inboxListId', list.id)
        directory.add(list)
      })
  }
}
