import type { Database } from '../../../shared/node/sqlite/database'
import { slotOf } from '../../../shared/protocol/control/app-data'
import type { Note } from '../../../shared/protocol/control/notes'
import type { NostrEvent } from '../../../shared/protocol/events/event'
import type { Changes } from './changes'
import { SealedTable } from './sealed-table'
import type { SenderFacts, Senders } from './senders'
import type { Vault } from './vault'

/** `latestAt` is the latest date of any event seen under this `d` tag. A relay takes only a later one. */
export type StoredNote = { note: Note; event: NostrEvent; latestAt: number }

/** The same on every computer, whichever note came first. */
const compare = (a: Note, b: Note): number => {
  const [first, second] = [a, b].map((note) =>
    JSON.stringify(
      Object.entries(note)
        .filter(([, value]) => value !== undefined)
        .sort(),
    ),
  ) as [string, string]
  return a.order - b.order || (first < second ? -1 : first > second ? 1 : 0)
}

function factsIn(note: Note): SenderFacts {
  switch (note.fact) {
    case 'added':
      return { isAttested: true, added: { name: note.name, at: Math.floor(note.order / 1000) || undefined } }
    case 'muted':
      return { isMuted: note.isMuted }
    case 'revoked':
      return { revoked: { replacedBy: note.replacedBy } }
  }
}

/** The owner's standing notes on agents, and which relays hold them. What they say is copied to `senders`. */
export class Notes {
  readonly table: SealedTable<StoredNote>

  constructor(
    readonly db: Database,
    vault: Vault,
    readonly senders: Senders,
    readonly invites: Pick<SealedTable<unknown>, 'delete'>,
    readonly changes: Changes,
  ) {
    this.table = new SealedTable(db, vault, 'notes', 'slot', () => changes.other())
  }

  /** The note, if this very event is the one that is stored. It needs no second check. */
  known(event: NostrEvent): Note | undefined {
    const held = this.table.get(slotOf(event))
    return held?.event.id === event.id ? held.note : undefined
  }

  /** `urls` are the relays that delivered the event, or have just taken it. */
  add(event: NostrEvent, note: Note, urls: readonly string[]): void {
    const slot = slotOf(event)
    const held = this.table.get(slot)
    const comparison = held ? compare(note, held.note) : 1
    const latestAt = Math.max(event.created_at, held?.latestAt ?? 0)
    if (comparison > 0) {
      this.db.run('DELETE FROM note_holders WHERE slot = ?', slot)
      this.senders.update(note.agent, factsIn(note))
      if (note.fact === 'revoked') this.invites.delete(note.agent)
    }
    if (comparison > 0 || latestAt !== held?.latestAt)
      this.table.set(slot, held && comparison < 0 ? { ...held, latestAt } : { note, event, latestAt })
    // An older note with the latest date has replaced the standing one on that relay.
    const sql =
      comparison >= 0
        ? 'INSERT OR IGNORE INTO note_holders VALUES (?, ?)'
        : event.created_at === latestAt && 'DELETE FROM note_holders WHERE url = ? AND slot = ?'
    for (const url of urls) if (sql && this.db.run(sql, url, slot).changes > 0) this.changes.other()
  }

  events(): NostrEvent[] {
    return this.table.values.map(({ event }) => event)
  }

  lackingOn(url: string): string[] {
    const sql = 'SELECT slot FROM notes WHERE slot NOT IN (SELECT slot FROM note_holders WHERE url = ?)'
    return this.db.all<{ slot: string }>(sql, url).map(({ slot }) => slot)
  }

  isOnAnyRelay(slot: string): boolean {
    return this.db.get('SELECT 1 FROM note_holders WHERE slot = ?', slot) !== undefined
  }

  /** Before a relay's notes are read from the start, since it may have lost some. */
  forgetHolder(url: string): void {
    if (this.db.run('DELETE FROM note_holders WHERE url = ?', url).changes > 0) this.changes.other()
  }
}
