import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { revokedKey } from '../shared/protocol/control/notes'
import { DRAFT_KIND, RESOLUTION_KIND } from '../shared/protocol/drafts/envelope'
import {
  DELETION_KIND,
  expiryOf,
  newestFirst,
  tagValue,
  tagValues,
  type NostrEvent,
} from '../shared/protocol/events/event'
import { Database } from '../shared/node/sqlite/database'
import { nowSeconds } from '../shared/protocol/base/time'
import { termsOf, valueOf, type Query } from './filters'
import { ADDRESSED_KINDS, addressOf, isPublic } from './kinds'
import { MIGRATIONS } from './migrations'
import { ANY, select } from './selection'

/** An owner who decided just before a draft lapsed may be offline for this long before the answer arrives. */
const HIDDEN_KEPT_SECONDS = 30 * 86_400

/** About what the index takes for one tag, so that many small tags count against a quota as they do on disk. */
const BYTES_PER_TERM = 100

const POSTING = 'value = ? AND name = ? AND kind = ? AND created_at = ? AND id = unhex(?)'

function indexedTerms(event: NostrEvent): [value: string, name: string][] {
  const terms = termsOf(event)
  if (!ADDRESSED_KINDS.includes(event.kind)) terms.add(ANY)
  return [...terms].map((each) => [valueOf(each), each.charAt(0)])
}

const isSamePair = (a: NostrEvent, b: NostrEvent): boolean =>
  tagValue(a, 'agent') === tagValue(b, 'agent') && tagValues(a, 'p').every((key) => tagValues(b, 'p').includes(key))

/** The relay's events and its record of who owns and revoked which agent. Nothing here judges an event: callers do. */
export class EventStore {
  readonly #database: Database
  /** An agent's owner never changes, and every draft asks for it. */
  readonly #owners = new Map<string, string>()

  constructor(folder: string) {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    this.#database = new Database(join(folder, 'relay.sqlite'), MIGRATIONS)
    this.#database.sqlite.exec('PRAGMA cache_size = -16384; PRAGMA wal_autocheckpoint = 8000')
  }

  transaction<T>(work: () => T): T {
    return this.#database.transaction(work)
  }

  ownerOf(agent: string): string | undefined {
    const sql = 'SELECT owner FROM owners WHERE agent = ?'
    const owner = this.#owners.get(agent) ?? this.#database.get<{ owner: string }>(sql, agent)?.owner
    if (owner) this.#owners.set(agent, owner)
    return owner
  }

  /** The first owner stays. Says whether this one is the first. */
  recordOwner(agent: string, owner: string): boolean {
    return (
      !this.ownerOf(agent) && this.#database.run('INSERT OR IGNORE INTO owners VALUES (?, ?)', agent, owner).changes > 0
    )
  }

  /** Everyone who published a revocation of this key, whether or not they own it. */
  revokersOf(agent: string): string[] {
    const sql = 'SELECT revoker FROM revocations WHERE agent = ?'
    return this.#database.all<{ revoker: string }>(sql, agent).map(({ revoker }) => revoker)
  }

  /** The size of the stored events that were charged to this key. */
  bytesChargedTo(sender: string): number {
    return this.#database.get<{ bytes: number }>('SELECT bytes FROM usage WHERE sender = ?', sender)?.bytes ?? 0
  }

  /** Hidden events included. */
  byId(id: string): NostrEvent | undefined {
    return this.#events('id = unhex(?)', id)[0]
  }

  byAddress(address: string): NostrEvent | undefined {
    return this.#events('address = ?', address)[0]
  }

  /** Gives the stored text, or nothing for an event that is already here, was deleted, or lost to a newer one. */
  add(event: NostrEvent, chargedTo?: string): string | undefined {
    const { id, kind, created_at } = event
    const address = addressOf(event)
    const revoked = revokedKey(event)
    if (revoked) this.#database.run('INSERT OR IGNORE INTO revocations VALUES (?, ?)', revoked, event.pubkey)
    else if (this.#wasDeleted(event, address)) return undefined
    const head = address === null ? undefined : this.byAddress(address)
    if (head && newestFirst(head, event) <= 0) return undefined
    if (head) this.#remove(head)

    const json = JSON.stringify(event)
    const visibility = [Number(isPublic(event)), this.#expiryOf(event)]
    const insert = 'INSERT OR IGNORE INTO events VALUES (NULL, unhex(?), ?, ?, ?, ?, ?, ?)'
    const { changes, lastInsertRowid } = this.#database.run(insert, id, kind, created_at, ...visibility, address, json)
    if (changes === 0) return undefined
    const post = this.#database.statement('INSERT INTO postings VALUES (?, ?, ?, ?, unhex(?), ?, ?, ?)')
    const terms = indexedTerms(event)
    for (const each of terms) post.run(...each, kind, created_at, id, lastInsertRowid, ...visibility)
    if (chargedTo) {
      const bytes = Buffer.byteLength(json) + terms.length * BYTES_PER_TERM
      this.#database.run('INSERT INTO charges VALUES (?, ?, ?)', lastInsertRowid, chargedTo, bytes)
    }
    if (kind === RESOLUTION_KIND) this.#keepDraftOf(event)
    return json
  }

  isAnswered(draft: NostrEvent): boolean {
    const naming = `seq IN (SELECT seq FROM postings WHERE value = ? AND name = 'e' AND kind = ${RESOLUTION_KIND})`
    return this.#events(naming, draft.id).some((resolution) => isSamePair(draft, resolution))
  }

  /** A pending draft is only hidden, since the owner's answer may already be on its way. */
  delete(event: NostrEvent): void {
    this.bury(event.id, event.created_at)
    if (event.kind === DRAFT_KIND && !this.isAnswered(event))
      this.#hideAt(event, Math.min(event.created_at, nowSeconds()))
    else this.#remove(event)
  }

  /** Keeps an id, or the versions of an address up to a time, from being stored again. */
  bury(target: string, upTo: number): void {
    const upsert = 'INSERT INTO tombstones VALUES (?, ?) ON CONFLICT DO UPDATE SET up_to = max(up_to, excluded.up_to)'
    this.#database.run(upsert, target, upTo)
  }

  /** For a deletion that arrives before its target. It holds only if the target turns out to be by this author. */
  buryIfBy(author: string, id: string): void {
    this.bury(`${id} by ${author}`, Number.MAX_SAFE_INTEGER)
  }

  purge(): void {
    const lapsed = (): NostrEvent[] => this.#events('hidden_at < ? LIMIT 500', nowSeconds() - HIDDEN_KEPT_SECONDS)
    for (let batch = lapsed(); batch.length > 0; batch = lapsed())
      this.transaction(() => batch.forEach((event) => this.#remove(event)))
  }

  /** Handles for `read`, newest first. They stay small while a slow reader is served. */
  find(query: Query, readers: readonly string[]): number[] {
    const { sql, values, mayRepeat } = select(query, readers)
    const page = `SELECT ${mayRepeat ? 'DISTINCT' : ''} hit.seq ${sql} ORDER BY hit.created_at DESC, hit.id LIMIT ? OFFSET ?`
    return this.#database.all<{ seq: number }>(page, ...values, query.limit, query.offset).map(({ seq }) => seq)
  }

  /**
   * Hands over each event's JSON, as bytes that are sent as they are, for as long as `send` says that there is room.
   * Gives the handles that are left. An event that was removed since it was found is skipped.
   */
  read(handles: number[], send: (json: Uint8Array) => boolean): number[] {
    const sql = 'SELECT key, CAST(events.json AS BLOB) AS json FROM json_each(?) CROSS JOIN events ON seq = value'
    for (const { key, json } of this.#database.statement(sql).iterate(JSON.stringify(handles)))
      if (!send(json as Uint8Array)) return handles.slice(Number(key) + 1)
    return []
  }

  /** An event that matches several filters counts once. */
  count(queries: Query[], readers: readonly string[]): number {
    const selections = queries.map((query) => select(query, readers))
    const rows = selections.map(({ sql, mayRepeat }) => `SELECT ${mayRepeat ? 'DISTINCT' : ''} hit.seq ${sql}`)
    // Not kept prepared: filters combine in too many ways.
    const statement = this.#database.sqlite.prepare(`SELECT count(*) AS count FROM (${rows.join(' UNION ')})`)
    return Number(statement.get(...selections.flatMap(({ values }) => values))?.count)
  }

  /** Everything held, hidden or not, in the order of arrival. */
  all(): NostrEvent[] {
    return this.#events('1 ORDER BY seq')
  }

  close(): void {
    this.#database.close()
  }

  #events(condition: string, ...values: (string | number)[]): NostrEvent[] {
    const rows = this.#database.all<{ json: string }>(`SELECT json FROM events WHERE ${condition}`, ...values)
    return rows.map(({ json }) => JSON.parse(json) as NostrEvent)
  }

  #wasDeleted({ id, pubkey, kind, created_at }: NostrEvent, address: string | null): boolean {
    const isBuried = (target: string | null): boolean =>
      this.#database.get('SELECT 1 FROM tombstones WHERE target = ? AND up_to >= ?', target, created_at) !== undefined
    // NIP-09: deleting a deletion has no effect.
    return kind !== DELETION_KIND && [id, `${id} by ${pubkey}`, address].some(isBuried)
  }

  /** An agent's settings are folded from its answered drafts, so those and their answers never expire. Nor does a revocation. */
  #expiryOf(event: NostrEvent): number | null {
    const expiry = expiryOf(event)
    if (expiry === null || event.kind === RESOLUTION_KIND || revokedKey(event)) return null
    return event.kind === DRAFT_KIND && this.isAnswered(event) ? null : expiry
  }

  #keepDraftOf(resolution: NostrEvent): void {
    const lapsing = `id = unhex(?) AND kind = ${DRAFT_KIND} AND hidden_at IS NOT NULL`
    const [draft] = this.#events(lapsing, tagValue(resolution, 'e') ?? '')
    if (draft && isSamePair(draft, resolution)) this.#hideAt(draft, null)
  }

  #hideAt(event: NostrEvent, time: number | null): void {
    const { id, kind, created_at } = event
    this.#database.run('UPDATE events SET hidden_at = ? WHERE id = unhex(?)', time, id)
    for (const each of indexedTerms(event))
      this.#database.run(`UPDATE postings SET hidden_at = ? WHERE ${POSTING}`, time, ...each, kind, created_at, id)
  }

  #remove(event: NostrEvent): void {
    const { id, kind, created_at } = event
    this.#database.run('DELETE FROM events WHERE id = unhex(?)', id)
    for (const each of indexedTerms(event))
      this.#database.run(`DELETE FROM postings WHERE ${POSTING}`, ...each, kind, created_at, id)
  }
}
