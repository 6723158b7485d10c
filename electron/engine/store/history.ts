import type { Database } from '../../../shared/node/sqlite/database'

/** `agent` is the other party: who sent the draft, or whom an owner's own change went to. */
export type Exchange = { id: string; agent: string }
export type Dated = { id: string; at: number }
/** An event of an archive. `isSealed` marks the deletion of a Buzz record, which names the persona in the clear. */
export type Archived = { seq: number; isSealed: number }

/** The questions that History and archives ask across the other tables. It has none of its own, and never writes. */
export class History {
  readonly #db: Database

  constructor(db: Database) {
    this.#db = db
  }

  /** Every draft, and every resolution's draft id, stored or not. Oldest first, with an id once for each event. */
  exchanges(): Exchange[] {
    return this.#db.all(
      `SELECT id, agent FROM (
         SELECT id, agent, created_at FROM drafts UNION ALL SELECT draft_id, agent, created_at FROM resolutions
       ) ORDER BY created_at`,
    )
  }

  exchange(id: string): Exchange | undefined {
    return this.#db.get(
      'SELECT id, agent FROM drafts WHERE id = ?1 UNION ALL SELECT draft_id, agent FROM resolutions WHERE draft_id = ?1',
      id,
    )
  }

  /** The exchanges with an acceptance that names this agent, whether or not that acceptance stands. */
  idsAbout(agent: string): string[] {
    const sql = 'SELECT DISTINCT draft_id AS id FROM resolutions WHERE subject = ?'
    return this.#db.all<{ id: string }>(sql, agent).map(({ id }) => id)
  }

  /** Everyone who sent a draft or was changed by one, with one of their exchanges. */
  parties(): Exchange[] {
    return this.#db.all(
      `SELECT min(id) AS id, agent FROM (
         SELECT id, agent FROM drafts UNION ALL SELECT draft_id, agent FROM resolutions
         UNION ALL SELECT draft_id, subject FROM resolutions WHERE subject IS NOT NULL
       ) GROUP BY agent`,
    )
  }

  /** The draft that was answered under the same request id as this one. */
  answeredUnderSameId(id: string): string | undefined {
    return this.#db.get<{ id: string }>(
      `SELECT draft_id AS id FROM resolutions JOIN drafts USING (request_key, agent) WHERE drafts.id = ?
       ORDER BY resolutions.created_at, resolutions.id`,
      id,
    )?.id
  }

  /** Each time that the owner wrote or deleted the Buzz record at this address. */
  recordChanges(address: string, owner: string): Dated[] {
    return this.#db.all(
      `SELECT id, created_at AS at FROM records WHERE address = ?1
       UNION SELECT id, created_at FROM deletions
       WHERE author = ?2 AND (target = ?1 OR target IN (SELECT id FROM records WHERE address = ?1))`,
      address,
      owner,
    )
  }

  /** Every version of every Buzz record, oldest first, still sealed. */
  sealedRecords(): Uint8Array[] {
    const sql = 'SELECT sealed FROM records ORDER BY created_at, id'
    return this.#db.all<{ sealed: Uint8Array }>(sql).map(({ sealed }) => sealed)
  }

  /**
   * Oldest draft first, each behind its answers, so that an import never shows an answered draft as pending. Then the
   * deletions, without those of chat messages and the like, which are no part of this history.
   */
  archivedEvents(owner: string): Archived[] {
    const exchanges = this.#db.all<Archived>(
      `SELECT seq, 0 AS isSealed FROM (
         SELECT seq, created_at AS sent_at, id AS draft_id, 1 AS place FROM drafts
         UNION ALL
         SELECT resolutions.seq, ifnull(drafts.created_at, resolutions.created_at), draft_id, 0
         FROM resolutions LEFT JOIN drafts ON drafts.id = draft_id
       ) ORDER BY sent_at, draft_id, place, seq`,
    )
    const deletions = this.#db.all<Archived>(
      `SELECT seq, max(target NOT IN (SELECT id FROM drafts)) AS isSealed FROM deletions
       WHERE target IN (SELECT id FROM drafts)
         OR (author = ? AND target IN (SELECT id FROM records UNION SELECT address FROM records))
       GROUP BY seq ORDER BY seq`,
      owner,
    )
    return [...exchanges, ...deletions]
  }

  /** How many drafts, resolutions, deletions and Buzz records are stored. */
  get eventCount(): number {
    const sql = 'SELECT (SELECT count(*) FROM events) + (SELECT count(*) FROM records) AS count'
    return this.#db.get<{ count: number }>(sql)!.count
  }
}
