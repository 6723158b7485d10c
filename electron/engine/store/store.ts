import type { Identity } from '../../../shared/protocol/events/signatures'
import { Database, isWriteFailure } from '../../../shared/node/sqlite/database'
import { Channels } from './channels'
import { Configurations } from './configurations'
import { Drafts } from './drafts'
import { MIGRATIONS } from './migrations'
import { Records } from './records'
import { Rejections } from './rejections'
import { Relays } from './relays'
import { Senders } from './senders'
import { Vault } from './vault'

/** Several drafts fit on a page this size, where SQLite's default would take a page and a write for each. */
const PAGE_BYTES = 16_384
const CACHE_KIB = 24_576
const LONGEST_LOG_PAGES = 8192

/** One owner's database. */
export class Store {
  readonly db: Database
  readonly vault: Vault
  readonly senders: Senders
  readonly drafts: Drafts
  readonly relays: Relays
  readonly records: Records
  readonly channels: Channels
  readonly rejections: Rejections
  readonly configurations: Configurations

  constructor(
    path: string,
    readonly owner: Identity,
  ) {
    const db = (this.db = new Database(path, MIGRATIONS, PAGE_BYTES))
    try {
      // A large sync touches index pages all over the file, and would copy each from the log again and again.
      db.sqlite.exec(
        `PRAGMA cache_size = -${CACHE_KIB}; PRAGMA wal_autocheckpoint = ${LONGEST_LOG_PAGES}; PRAGMA journal_size_limit = 4194304`,
      )
      const vault = (this.vault = new Vault(owner.secretKey))
      this.senders = new Senders(db, vault, owner)
      this.drafts = new Drafts(db, this.senders)
      this.relays = new Relays(db)
      this.records = new Records(db, vault, this.relays, owner.pubkey)
      this.channels = new Channels(db)
      this.rejections = new Rejections(db)
      this.configurations = new Configurations(db, vault, this.drafts, this.rejections)
    } catch (error) {
      db.close()
      throw error
    }
  }

  /**
   * For what a relay can deliver again: the commit is atomic, but does not wait for the disk. The log is written in
   * order, so a sync cursor saved later never outlives the events before it.
   */
  writeReplaceable<T>(work: () => T): T {
    this.db.sqlite.exec('PRAGMA synchronous = NORMAL')
    try {
      return this.db.transaction(work)
    } catch (error) {
      for (const cached of [this.senders, this.relays, this.configurations]) cached.reload()
      throw error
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
    this.db.close()
    this.senders.wipe()
    this.vault.wipe()
  }
}
