import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { DRAFT_KIND, RESOLUTION_KIND } from '../shared/protocol/drafts/envelope'
import { expiryOf, newestFirst, tagValue, tagValues, type NostrEvent } from '../shared/protocol/events/event'
import { Database } from '../shared/node/sqlite/database'
import { nowSeconds } from '../shared/protocol/base/time'
import { termsOf, valueOf, type Query } from './filters'
import { ADDRESSED_KINDS, addressOf, isPublic } from './kinds'
import { ANY, select } from './selection'

// `postings` repeats what a filter tests, so that paging and counting never touch the large rows of `events`.
// A term's name comes last in its key: a key that is both author and recipient then costs a commit one page, not two.
const MIGRATIONS = [
  `CREATE TABLE events (
     seq INTEGER PRIMARY KEY AUTOINCREMENT, id BLOB NOT NULL UNIQUE, kind INTEGER NOT NULL, created_at INTEGER NOT NULL,
     is_public INTEGER NOT NULL, hidden_at INTEGER, address TEXT, json TEXT NOT NULL
   ) STRICT;
   CREATE UNIQUE INDEX events_by_address ON events (address) WHERE address IS NOT NULL;
   CREATE INDEX events_by_hiding ON events (hidden_at) WHERE hidden_at IS NOT NULL;
   CREATE TABLE postings (
     value TEXT, name TEXT, kind INTEGER, created_at INTEGER, id BLOB, seq INTEGER NOT NULL,
     is_public INTEGER NOT NULL, hidden_at INTEGER, PRIMARY KEY (value, kind, created_at DESC, id, name)
   ) STRICT, WITHOUT ROWID;
   CREATE TABLE tombstones (target TEXT PRIMARY KEY, up_to INTEGER NOT NULL) STRICT, WITHOUT ROWID;
   CREATE TABLE owners (agent TEXT PRIMARY KEY, owner TEXT NOT NULL) STRICT, WITHOUT ROWID`,
]

/** An owner who decided just before a draft lapsed may be offline for this long before the answer arrives. */
const HIDDEN_KEPT_SECONDS = 30 * 86_400

const POSTING = 'value = ? AND name = ? AND kind = ? AND created_at = ? AND id = unhex(?)'

function indexedTerms(event: NostrEvent): [value: string, name: string][] {
  const terms = termsOf(event)
  if (!ADDRESSED_KINDS.includes(event.kind)) terms.add(ANY)
  return [...terms].map((each) => [valueOf(each), each.charAt(0)])
}

const isSamePair = (a: NostrEvent, b: NostrEvent): boolean =>
  tagValue(a, 'agent') === tagValue(b, 'agent') && tagValues(a, 'p').every((key) => tagValues(b, 'p').includes(key))

/** The relay's events and its record of who owns which agent. Nothing here judges an event: callers do. */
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

  /** The first owner stays. */
  recordOwner(agent: string, owner: string): void {
    if (!this.ownerOf(agent)) this.#database.run('INSERT OR IGNORE INTO owners VALUES (?, ?)', agent, owner)
  }

  /** Hidden events included. */
  byId(id: string): NostrEvent | undefined {
    return this.#events('id = unhex(?)', id)[0]
  }

  byAddress(address: string): NostrEvent | undefined {
    return this.#events('address = ?', address)[0]
  }

  /** Gives the stored text, or nothing for an event that is already here, was deleted, or lost to a newer one. */
  add(event: NostrEvent): string | undefined {
    const { id, kind, created_at } = event
    const address = addressOf(event)
    const buried = 'SELECT 1 FROM tombstones WHERE target IN (?, ?) AND up_to >= ?'
    if (this.#database.get(buried, id, address, created_at)) return undefined
    const head = address === null ? undefined : this.byAddress(address)
    if (head && newestFirst(head, event) <= 0) return undefined
    if (head) this.#remove(head)

    const json = JSON.stringify(event)
    const visibility = [Number(isPublic(event)), this.#expiryOf(event)]
    const insert = 'INSERT OR IGNORE INTO events VALUES (NULL, unhex(?), ?, ?, ?, ?, ?, ?)'
    const { changes, lastInsertRowid } = this.#database.run(insert, id, kind, created_at, ...visibility, address, json)
    if (changes === 0) return undefined
    const post = this.#database.statement('INSERT INTO postings VALUES (?, ?, ?, ?, unhex(?), ?, ?, ?)')
    for (const each of indexedTerms(event)) post.run(...each, kind, created_at, id, lastInsertRowid, ...visibility)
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

  purge(): void {
    const lapsed = (): NostrEvent[] => this.#events('hidden_at < ? LIMIT 500', nowSeconds() - HIDDEN_KEPT_SECONDS)
    for (let batch = lapsed(); batch.length > 0; batch = lapsed())
      this.transaction(() => batch.forEach((event) => this.#remove(event)))
  }

  /** Handles for `read`, newest first. They stay small while a slow reader is served. */
  find(query: Query, reader: string): number[] {
    const { sql, values, mayRepeat } = select(query, reader)
    const page = `SELECT ${mayRepeat ? 'DISTINCT' : ''} hit.seq ${sql} ORDER BY hit.created_at DESC, hit.id LIMIT ? OFFSET ?`
    return this.#database.all<{ seq: number }>(page, ...values, query.limit, query.offset).map(({ seq }) => seq)
  }

  /** Gives nothing if the event was removed since it was found. */
  read(handle: number): string | undefined {
    return this.#database.get<{ json: string }>('SELECT json FROM events WHERE seq = ?', handle)?.json
  }

  /** An event that matches several filters counts once. */
  count(queries: Query[], reader: string): number {
    const selections = queries.map((query) => select(query, reader))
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

  /** An agent's configuration is folded from its answered drafts, so those and their answers never expire. */
  #expiryOf(event: NostrEvent): number | null {
    const expiry = expiryOf(event)
    if (expiry === null || event.kind === RESOLUTION_KIND) return null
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
