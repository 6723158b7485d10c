import { parseChannelId } from '../../../shared/node/chat/channels'
import { tagValue, type NostrEvent } from '../../../shared/protocol/events/event'
import { shortenedName } from '../../../shared/protocol/events/profile'
import type { Database } from '../../../shared/node/sqlite/database'

/** The id that a relay knows a channel by; agents send it as it was typed. */
export function channelKey(channelId: string): string | undefined {
  const id = parseChannelId(channelId)
  return id.ok ? id.value : undefined
}

export class Channels {
  constructor(readonly db: Database) {}

  add(event: NostrEvent): void {
    const [id, name] = [tagValue(event, 'd'), tagValue(event, 'name')]
    if (!id || !name) return
    this.db.run(
      `INSERT INTO channels VALUES (?1, ?2, ?3)
       ON CONFLICT DO UPDATE SET name = ?2, created_at = ?3 WHERE created_at < ?3`,
      ...[id, shortenedName(name), event.created_at],
    )
  }

  nameOf(channelId: string): string | null {
    return (
      this.db.get<{ name: string }>('SELECT name FROM channels WHERE id = ?', channelKey(channelId) ?? null)?.name ??
      null
    )
  }
}
