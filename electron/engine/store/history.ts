import type { Database } from '../../../shared/node/sqlite/database'

/** An event of an archive. `isSealed` marks the deletion of a Buzz record, which names the persona in the clear. */
export type Archived = { seq: number; isSealed: number }

/** The questions that History and archives ask across the other tables. It has none of its own, and never writes. */
export class History {
  readonly #db: Database

  constructor(db: Database) {
    this.#db = db
  }

  /** The id of every draft, and the `e` id of every resolution, newest first. An id comes once for each event. */
  ids(): string[] {
    return this.#column(
      `SELECT id AS value FROM (SELECT id, created_at FROM drafts UNION ALL SELECT draft_id, created_at FROM resolutions)
       ORDER BY created_at DESC`,
    )
  }

  /** Whom the resolutions with this `e` id went to. */
  agentAnsweredUnder(id: string): string | undefined {
    return this.#column('SELECT agent AS value FROM resolutions WHERE draft_id = ? ORDER BY created_at, id', id)[0]
  }

  /** Who sent the draft with this id, and whom its acceptances name, whether or not they stand. */
  partiesTo(id: string): string[] {
    return this.#column(
      `SELECT agent AS value FROM drafts WHERE id = ?1 UNION SELECT agent FROM resolutions WHERE draft_id = ?1
       UNION SELECT subject FROM resolutions WHERE draft_id = ?1 AND subject IS NOT NULL`,
      id,
    )
  }

  /** The `e` ids of the acceptances that name this agent, whether or not they stand. */
  idsAbout(agent: string): string[] {
    return this.#column('SELECT DISTINCT draft_id AS value FROM resolutions WHERE subject = ?', agent)
  }

  /** Everyone who sent a draft or was changed, with the id of the first such draft or change. */
  parties(): { agent: string; id: string }[] {
    return this.#db.all(
      `SELECT agent, id, min(created_at) FROM (
         SELECT id, agent, created_at FROM drafts UNION ALL SELECT draft_id, agent, created_at FROM resolutions
         UNION ALL SELECT draft_id, subject, created_at FROM resolutions WHERE subject IS NOT NULL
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
  recordChanges(address: string, owner: string): { id: string; at: number }[] {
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

  /** How many drafts, resolutions, deletions, notes and Buzz records are stored. */
  get eventCount(): number {
    const sql =
      'SELECT (SELECT count(*) FROM events) + (SELECT count(*) FROM records) + (SELECT count(*) FROM notes) AS count'
    return this.#db.get<{ count: number }>(sql)!.count
  }

  #column(sql: string, ...values: string[]): string[] {
    return this.#db.all<{ value: string }>(sql, ...values).map(({ value }) => value)
  }
}
