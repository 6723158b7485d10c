import { sealEvent } from '../../../../shared/protocol/archive/format'
import { conversationKey } from '../../../../shared/protocol/drafts/sealing'
import type { NostrEvent } from '../../../../shared/protocol/events/event'
import type { Store } from '../../store/store'

/** Oldest draft first, each behind its answers, so that an import never shows an answered draft as pending. */
const EXCHANGES = `
  SELECT seq FROM (
    SELECT seq, created_at AS sent_at, id AS draft_id, 1 AS place FROM drafts
    UNION ALL
    SELECT resolutions.seq, ifnull(drafts.created_at, resolutions.created_at), draft_id, 0
    FROM resolutions LEFT JOIN drafts ON drafts.id = draft_id
  ) ORDER BY sent_at, draft_id, place, seq`

/** The store also holds deletions of chat messages and the like, which are no part of this history. */
const DELETIONS = `
  SELECT seq, max(target NOT IN (SELECT id FROM drafts)) AS isOfRecord FROM deletions
  WHERE target IN (SELECT id FROM drafts)
    OR (author = ? AND target IN (SELECT id FROM records UNION SELECT address FROM records))
  GROUP BY seq ORDER BY seq`

/** What an archive holds. The list is fixed now, and each event is read when its turn comes. */
export function archivedEvents({ db, drafts, vault, owner }: Store): (() => NostrEvent)[] {
  const key = conversationKey(owner, owner.pubkey)
  const records = db.all<{ id: string }>('SELECT id FROM records ORDER BY created_at, id')
  const readRecord = (id: string): NostrEvent =>
    vault.open(db.get<{ sealed: Uint8Array }>('SELECT sealed FROM records WHERE id = ?', id)!.sealed)
  return [
    ...records.map(
      ({ id }) =>
        () =>
          sealEvent(readRecord(id), owner, key),
    ),
    ...db.all<{ seq: number }>(EXCHANGES).map(
      ({ seq }) =>
        () =>
          drafts.event(seq),
    ),
    // The deletion of a Buzz record names the persona, so it is sealed as the record is.
    ...db.all<{ seq: number; isOfRecord: number }>(DELETIONS, owner.pubkey).map(
      ({ seq, isOfRecord }) =>
        () =>
          isOfRecord ? sealEvent(drafts.event(seq), owner, key) : drafts.event(seq),
    ),
  ]
}
