import { nowSeconds } from '../shared/protocol/base/time'
import { AUTHOR, namesOnly, valueOf, type Query } from './filters'
import { CARRIED_KINDS, READ_BY_AUTHOR, READ_BY_RECIPIENTS } from './kinds'

/** The `FROM` and `WHERE` of a statement whose rows, `hit`, are what a reader may see of one filter. */
export type Selection = { sql: string; values: (string | number)[]; mayRepeat: boolean }

/** Every event but drafts, answers and gift wraps has this term, for filters that name only kinds. */
export const ANY = '*'

const LIST = '(SELECT value FROM json_each(?))'
const SAME_EVENT = 'kind = hit.kind AND created_at = hit.created_at AND id = hit.id'

// Not EXISTS: SQLite turns that into a join, and then no longer stops at the end of a page.
const HOLDS_ONE = `(SELECT 1 FROM postings WHERE name = ? AND value IN ${LIST} AND ${SAME_EVENT}) IS NOT NULL`
const AMONG_HOLDERS = `+hit.seq IN (SELECT seq FROM postings WHERE name = ? AND value IN ${LIST})`
/** `mayRead`, in SQL. */
const IS_READABLE = `(hit.is_public OR EXISTS (SELECT 1 FROM postings WHERE value IN ${LIST} AND ${SAME_EVENT}
  AND (name = '${AUTHOR}' AND kind IN (${READ_BY_AUTHOR}) OR name = 'p' AND kind IN (${READ_BY_RECIPIENTS}))))`
/** A longer list is resolved once, where probing would cost its length for every row. */
const MOST_PROBES = 8

const asJson = (values: Iterable<string | number>): string => JSON.stringify([...values])
const valuesIn = (terms: Set<string>): string => asJson([...terms].map(valueOf))

/** An `e`, `a` or `d` value names a handful of events, an author more, and an owner's `p` all of their drafts. */
const breadth = (name: string): number => (name === 'p' ? 3 : name === 'h' ? 2 : name === AUTHOR ? 1 : 0)

/** No value is spliced into the text, so the statements are few enough to keep prepared. */
export function select(query: Query, readers: readonly string[]): Selection {
  const conditions: string[] = []
  const values: Selection['values'] = []
  const where = (condition: string, ...bound: Selection['values']): void => {
    conditions.push(condition)
    values.push(...bound)
  }

  const groups = [...query.terms].sort(([a], [b]) => breadth(a) - breadth(b))
  const [leadName, lead] = (query.ids ? undefined : groups.shift()) ?? [ANY, new Set([ANY])]
  if (query.ids) where('hit.id IN (SELECT unhex(value) FROM json_each(?))', asJson(query.ids))
  else where(`hit.name = ? AND hit.value IN ${LIST}`, leadName, valuesIn(lead))

  const kinds = CARRIED_KINDS.filter((kind) => query.kinds?.has(kind) ?? true)
  where(`hit.kind IN ${LIST}`, asJson(kinds))
  where('hit.created_at BETWEEN ? AND ?', query.since, query.until)
  where('(hit.hidden_at IS NULL OR hit.hidden_at > ?)', nowSeconds())
  if (query.beforeId) where('(hit.created_at < ? OR hit.id > unhex(?))', query.until, query.beforeId)
  for (const [name, terms] of groups) where(terms.size > MOST_PROBES ? AMONG_HOLDERS : HOLDS_ONE, name, valuesIn(terms))

  const isOwnMail =
    leadName === 'p' && namesOnly(lead, readers) && kinds.every((kind) => READ_BY_RECIPIENTS.includes(kind))
  if (!isOwnMail) where(IS_READABLE, asJson(readers))

  const sql = `FROM ${query.ids ? 'events' : 'postings'} AS hit WHERE ${conditions.join(' AND ')}`
  return { sql, values, mayRepeat: lead.size > 1 && leadName !== AUTHOR }
}
