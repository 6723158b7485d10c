import type { Database } from '../../../shared/node/sqlite/database'
import type { AnswerKey } from './settings'

const RELAY = '(SELECT id FROM relays WHERE url = ?1)'
const isHeld = (row: string): string => `EXISTS (SELECT 1 FROM sightings WHERE relay = ${RELAY} AND seq = ${row}.seq)`
const IS_DRAFT_THERE = `${isHeld('drafts')} AND NOT EXISTS (SELECT 1 FROM deletions WHERE target = drafts.id)`

const DOUBTFUL = `
  SELECT DISTINCT draft_id AS id, agent FROM resolutions AS held WHERE subject = agent AND ${isHeld('held')} AND (
    EXISTS (SELECT 1 FROM resolutions WHERE draft_id = held.draft_id AND seq != held.seq)
    OR EXISTS (SELECT 1 FROM drafts WHERE id = held.draft_id AND NOT (${IS_DRAFT_THERE})))`

/** The only drafts that can be in doubt. One pass in order is far quicker than a lookup for each acceptance. */
const CANDIDATES = `
  SELECT draft_id FROM resolutions GROUP BY draft_id HAVING count(*) > 1 UNION ALL SELECT target FROM deletions
  UNION ALL SELECT id FROM drafts WHERE seq IN (
    SELECT seq FROM drafts EXCEPT SELECT seq FROM sightings WHERE relay = ${RELAY} ORDER BY 1)`

/** What an agent would find on a relay, as far as this computer has seen. It has no tables of its own. */
export class Holdings {
  constructor(readonly db: Database) {}

  hasDraft(url: string, id: string): boolean {
    return this.db.get(`SELECT 1 FROM drafts WHERE id = ?2 AND ${IS_DRAFT_THERE}`, url, id) !== undefined
  }

  hasAnyDraftOf(url: string, agent: string): boolean {
    return this.db.get(`SELECT 1 FROM drafts WHERE agent = ?2 AND ${isHeld('drafts')}`, url, agent) !== undefined
  }

  /** Acceptances on a relay that could mislead their agent: they have a rival, or their draft is gone from there. */
  doubtful(url: string, draftIds?: Iterable<string>): AnswerKey[] {
    if (!draftIds) return this.db.all(`${DOUBTFUL} AND draft_id IN (${CANDIDATES})`, url)
    return [...draftIds].flatMap((id) => this.db.all<AnswerKey>(`${DOUBTFUL} AND draft_id = ?2`, url, id))
  }
}
