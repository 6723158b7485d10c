import type { Database } from '../../../shared/node/sqlite/database'
import { canonicalId } from '../../../shared/protocol/drafts/channel'
import { tagValue, type NostrEvent } from '../../../shared/protocol/events/event'
import { shortenedName } from '../../../shared/protocol/events/profile'
import type { Changes } from './changes'

/** The names that relays give the channels which drafts mention. */
export class Channels {
  constructor(
    readonly db: Database,
    readonly changes: Changes,
  ) {}

  add(event: NostrEvent): void {
    const [id, name] = [tagValue(event, 'd'), tagValue(event, 'name')]
    if (!id || !name) return
    const { changes } = this.db.run(
      `INSERT INTO channels VALUES (?1, ?2, ?3)
       ON CONFLICT DO UPDATE SET name = ?2, created_at = ?3 WHERE created_at < ?3`,
      ...[id, shortenedName(name), event.created_at],
    )
    if (changes > 0) this.changes.records()
  }

  nameOf(channelId: string): string | null {
    return this.db.get<{ name: string }>('SELECT name FROM channels WHERE id = ?', canonicalId(channelId))?.name ?? null
  }
}
