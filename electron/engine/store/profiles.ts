import type { Database } from '../../../shared/node/sqlite/database'
import { newestFirst, type NostrEvent } from '../../../shared/protocol/events/event'
import { isFlaggedBot, profileName } from '../../../shared/protocol/events/profile'
import type { Changes } from './changes'
import { SealedTable } from './sealed-table'
import type { Vault } from './vault'

/** `isAttested`: it carries the owner's valid `auth` tag. */
export type Profile = { id: string; created_at: number; name: string | null; isAttested: boolean; isBot?: boolean }

/** What each key says of itself in its newest kind 0, whether it sends drafts or only chats. */
export class Profiles {
  readonly table: SealedTable<Profile>

  constructor(db: Database, vault: Vault, changes: Changes) {
    this.table = new SealedTable(db, vault, 'profiles', 'pubkey', (pubkey) => changes.agent(pubkey))
  }

  of(pubkey: string): Profile | undefined {
    return this.table.get(pubkey)
  }

  /** Adding it would change nothing. Release 0.1.0 did not note whether a sender is a bot, so its profiles never are. */
  isStale(event: NostrEvent): boolean {
    const held = this.of(event.pubkey)
    return held !== undefined && (held.id === event.id ? held.isBot !== undefined : newestFirst(held, event) < 0)
  }

  add(event: NostrEvent, isAttested: boolean): void {
    if (this.isStale(event)) return
    const { id, pubkey, created_at } = event
    this.table.set(pubkey, { id, created_at, name: profileName(event), isAttested, isBot: isFlaggedBot(event) })
  }
}
