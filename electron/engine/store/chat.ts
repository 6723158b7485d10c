import { sentAtMs, type Message } from '../../../shared/protocol/chat/messages'
import { conversationId, type Address, type MessageView, type RecentCommand } from '../../../shared/api/chat'
import type { Database } from '../../../shared/node/sqlite/database'
import type { NostrEvent } from '../../../shared/protocol/events/event'
import type { Vault } from './vault'

/** `relay` is one that the owner named for this bot. */
export type Conversation = { address: Address; relay?: string; hasSent?: boolean }

export type StoredMessage = {
  conversation: string
  message: Message
  state: MessageView['state']
  problem?: string
  /** A relay may have taken it without saying so. */
  mayHaveArrived?: boolean
}

export type ConversationActivity = { conversation: string; atMs: number; unread: number; unsent: number }

/** A key's newest inbox list or manifest. `previous` is the last content that differed. */
export type Listing = { event: NostrEvent; changedAt: number; previous: string | null }

type ChatOptions = {
  indexers: string[]
  recents: RecentCommand[]
  /** The id of the inbox list that this console published. One from another client is never replaced. */
  inboxListId: string | null
}

type MessageRow = Pick<StoredMessage, 'conversation' | 'state'> & { sealed: Uint8Array }

/** The name of the feed of gift wraps. A channel's feed has its conversation's id. */
export const WRAPS = 'wraps'

/** Conversations, their messages, and what relays say of the bots in them. */
export class ChatTables {
  constructor(
    readonly db: Database,
    readonly vault: Vault,
  ) {}

  option<Name extends keyof ChatOptions>(name: Name): ChatOptions[Name] {
    const row = this.db.get<{ sealed: Uint8Array }>('SELECT sealed FROM chat_settings WHERE name = ?', name)
    const defaults: ChatOptions = { indexers: [], recents: [], inboxListId: null }
    return row ? this.vault.open(row.sealed) : defaults[name]
  }

  saveOption<Name extends keyof ChatOptions>(name: Name, value: ChatOptions[Name]): void {
    this.db.run('REPLACE INTO chat_settings VALUES (?, ?)', name, this.vault.seal(value))
  }

  conversations(): Conversation[] {
    const rows = this.db.all<{ sealed: Uint8Array }>('SELECT sealed FROM chat_conversations')
    return rows.map(({ sealed }) => this.vault.open(sealed))
  }

  conversation(id: string): Conversation | undefined {
    const row = this.db.get<{ sealed: Uint8Array }>('SELECT sealed FROM chat_conversations WHERE id = ?', id)
    return row && this.vault.open(row.sealed)
  }

  keep(conversation: Conversation): void {
    const id = conversationId(conversation.address)
    this.db.run('REPLACE INTO chat_conversations VALUES (?, ?)', id, this.vault.seal(conversation))
  }

  remove(id: string): void {
    this.db.transaction(() => {
      this.db.run('DELETE FROM chat_conversations WHERE id = ?', id)
      this.db.run('DELETE FROM chat_messages WHERE conversation = ?', id)
      this.db.run('DELETE FROM chat_cursors WHERE feed = ?', id)
    })
  }

  /** A message that is dated ahead is filed as of now, so that it cannot stay below everything that follows. */
  save({ conversation, state, ...sealed }: StoredMessage): void {
    this.db.run(
      'INSERT INTO chat_messages VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE SET state = ?4, sealed = ?6',
      ...[sealed.message.id, conversation, Math.min(sentAtMs(sealed.message), Date.now())],
      ...[state, Number(state === 'received'), this.vault.seal(sealed)],
    )
  }

  stateOf(id: string, conversation: string): StoredMessage['state'] | undefined {
    const sql = 'SELECT state FROM chat_messages WHERE id = ? AND conversation = ?'
    return this.db.get<MessageRow>(sql, id, conversation)?.state
  }

  /** Newest first. */
  messages(conversation: string, limit: number): StoredMessage[] {
    return this.#read('conversation = ? ORDER BY at_ms DESC LIMIT ?', conversation, limit)
  }

  failed(id: string): StoredMessage | undefined {
    return this.#read("id = ? AND state = 'failed'", id)[0]
  }

  sending(): StoredMessage[] {
    return this.#read("state = 'sending'")
  }

  discard({ message, conversation }: StoredMessage): void {
    this.db.run('DELETE FROM chat_messages WHERE id = ? AND conversation = ?', message.id, conversation)
  }

  activity(): ConversationActivity[] {
    return this.db.all(
      `SELECT conversation, max(at_ms) AS atMs, sum(unread) AS unread, sum(state = 'failed') AS unsent
       FROM chat_messages GROUP BY conversation`,
    )
  }

  markRead(conversation: string): void {
    this.db.run('UPDATE chat_messages SET unread = 0 WHERE conversation = ? AND unread', conversation)
  }

  hasWrap(id: string): boolean {
    return this.db.get('SELECT 1 FROM chat_wraps WHERE id = ?', id) !== undefined
  }

  noteWrap(id: string, isKept: boolean): void {
    this.db.run('REPLACE INTO chat_wraps VALUES (?, ?)', id, Number(isKept))
  }

  /** So that a bot which was just added has its earlier messages read. Says whether there is anything to read again. */
  forgetUnkeptWraps(): boolean {
    const { changes } = this.db.run('DELETE FROM chat_wraps WHERE NOT kept')
    if (changes > 0) this.db.run('DELETE FROM chat_cursors WHERE feed = ?', WRAPS)
    return changes > 0
  }

  cursor(feed: string, relay: string): number | undefined {
    const sql = 'SELECT synced_at AS at FROM chat_cursors WHERE feed = ? AND relay = ?'
    return this.db.get<{ at: number }>(sql, feed, relay)?.at
  }

  saveCursor(feed: string, relay: string, at: number): void {
    this.db.run('REPLACE INTO chat_cursors VALUES (?, ?, ?)', feed, relay, at)
  }

  listing(pubkey: string, kind: number): Listing | undefined {
    const sql = 'SELECT json, changed_at AS changedAt, previous FROM chat_directory WHERE pubkey = ? AND kind = ?'
    const row = this.db.get<Omit<Listing, 'event'> & { json: string }>(sql, pubkey, kind)
    return row && { event: JSON.parse(row.json) as NostrEvent, changedAt: row.changedAt, previous: row.previous }
  }

  saveListing({ event, changedAt, previous }: Listing): void {
    const values = [event.pubkey, event.kind, JSON.stringify(event), changedAt, previous]
    this.db.run('REPLACE INTO chat_directory VALUES (?, ?, ?, ?, ?)', ...values)
  }

  /** Removes and gives the profiles that format 1 kept here. */
  takeProfiles(): NostrEvent[] {
    const rows = this.db.all<{ json: string }>('DELETE FROM chat_directory WHERE kind = 0 RETURNING json')
    return rows.map(({ json }) => JSON.parse(json) as NostrEvent)
  }

  #read(clause: string, ...values: (string | number)[]): StoredMessage[] {
    const rows = this.db.all<MessageRow>(
      `SELECT conversation, state, sealed FROM chat_messages WHERE ${clause}`,
      ...values,
    )
    return rows.map(({ sealed, ...row }) => ({
      ...this.vault.open<Omit<StoredMessage, keyof typeof row>>(sealed),
      ...row,
    }))
  }
}
