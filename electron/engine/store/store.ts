import { Database, isWriteFailure } from '../../../shared/node/sqlite/database'
import type { Signer } from '../../../shared/protocol/events/signer'
import { Changes } from './changes'
import { Channels } from './channels'
import { ChatTables } from './chat'
import { Decisions } from './decisions'
import { Drafts } from './drafts'
import { History } from './history'
import { Holdings } from './holdings'
import { Imports } from './imports'
import { LastQueue } from './last-queue'
import { MIGRATIONS } from './migrations'
import { upgradeSealed } from './upgrade'
import { Notes } from './notes'
import { Profiles } from './profiles'
import { Records } from './records'
import { Rejections } from './rejections'
import { Relays } from './relays'
import { Reports, type StoredInvite } from './reports'
import { SealedTable } from './sealed-table'
import { Senders } from './senders'
import { StoredSettings } from './settings'
import type { Vault } from './vault'

/** Several drafts fit on a page this size, where SQLite's default would take a page and a write for each. */
const PAGE_BYTES = 16_384
const CACHE_KIB = 24_576
const LONGEST_LOG_PAGES = 8192

/** What no relay can give back, so it is copied out of a damaged file. The outbox comes first. */
export const IRREPLACEABLE = [
  'decisions',
  'senders',
  'notes',
  'invites',
  'unsent_work',
  'chat_conversations',
  'chat_settings',
]

/** One owner's database. */
export class Store {
  readonly changes = new Changes()
  readonly owner: { pubkey: string }
  readonly db: Database
  readonly profiles: Profiles
  readonly senders: Senders
  readonly drafts: Drafts
  readonly relays: Relays
  readonly records: Records
  readonly channels: Channels
  readonly rejections: Rejections
  readonly settings: StoredSettings
  readonly notes: Notes
  readonly invites: SealedTable<StoredInvite>
  readonly reports: Reports
  readonly decisions: Decisions
  readonly work: SealedTable<string>
  readonly holdings: Holdings
  readonly history: History
  readonly imports: Imports
  readonly lastQueue: LastQueue
  readonly chat: ChatTables

  constructor(
    path: string,
    readonly vault: Vault,
    signer: Signer,
  ) {
    const { changes } = this
    const db = (this.db = new Database(path, MIGRATIONS, PAGE_BYTES))
    this.owner = { pubkey: signer.pubkey }
    try {
      // A large sync touches index pages all over the file, and would copy each from the log again and again.
      db.sqlite.exec(
        `PRAGMA cache_size = -${CACHE_KIB}; PRAGMA wal_autocheckpoint = ${LONGEST_LOG_PAGES}; PRAGMA journal_size_limit = 4194304`,
      )
      // No other process opens this file, so its lock is kept. Otherwise each query would cost system calls to take it.
      db.sqlite.exec('PRAGMA locking_mode = EXCLUSIVE')
      // What is deleted, such as an invite's key, is overwritten where that costs no extra write.
      db.sqlite.exec('PRAGMA secure_delete = FAST')
      this.profiles = new Profiles(db, vault, changes)
      this.senders = new Senders(db, vault, changes, this.profiles, signer)
      this.drafts = new Drafts(db, this.senders, changes)
      this.relays = new Relays(db, changes)
      this.records = new Records(db, vault, this.relays, signer.pubkey, changes)
      this.channels = new Channels(db, changes)
      this.rejections = new Rejections(db, changes)
      this.settings = new StoredSettings(db, vault, this.drafts, this.rejections, changes)
      this.invites = new SealedTable(db, vault, 'invites', 'agent', (agent) => changes.agent(agent))
      this.notes = new Notes(db, vault, this.senders, this.invites, changes)
      this.reports = new Reports(db, vault, this.invites, changes)
      this.decisions = new Decisions(db, vault, changes)
      // Work is saved at every keystroke, and all that shows elsewhere is whether there is any.
      this.work = new SealedTable(db, vault, 'unsent_work', 'id', (id, isNews) => isNews && changes.draft(id))
      this.holdings = new Holdings(db)
      this.history = new History(db)
      this.imports = new Imports(db)
      this.lastQueue = new LastQueue(db, vault)
      this.chat = new ChatTables(db, vault)
      this.write(() => upgradeSealed(this, signer))
    } catch (error) {
      db.close()
      throw error
    }
  }

  /** All or nothing, and on disk when it returns. The listeners have been told by then. */
  write<T>(work: () => T): T {
    if (this.db.sqlite.isTransaction) return work()
    try {
      return this.db.transaction(work)
    } catch (error) {
      const tables = [this.profiles, this.notes, this.reports, this.decisions].map(({ table }) => table)
      for (const cached of [...tables, this.senders, this.relays, this.settings, this.invites, this.work])
        cached.reload()
      throw error
    } finally {
      this.changes.announce()
    }
  }

  /**
   * For what a relay can deliver again: the commit is atomic, but does not wait for the disk. The log is written in
   * order, so a sync cursor saved later never outlives the events before it.
   */
  writeReplaceable<T>(work: () => T): T {
    if (this.db.sqlite.isTransaction) return work()
    this.db.sqlite.exec('PRAGMA synchronous = NORMAL')
    try {
      return this.write(work)
    } finally {
      this.db.sqlite.exec('PRAGMA synchronous = FULL')
    }
  }

  /** After a burst of writing: moves the log into the file, and gives the cache back. */
  rest(): void {
    this.drafts.justOpened.clear()
    try {
      this.db.sqlite.exec('PRAGMA wal_checkpoint(PASSIVE); PRAGMA shrink_memory')
    } catch (error) {
      // With the disk full, everything is still safe in the log.
      if (!isWriteFailure(error)) throw error
    }
  }

  close(): void {
    this.changes.stop()
    this.db.close()
    this.senders.wipe()
  }
}
