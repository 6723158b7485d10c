import type { Database } from '../../../shared/node/sqlite/database'
import { remembered } from '../../../shared/protocol/base/collections'
import { DRAFT_KIND } from '../../../shared/protocol/drafts/envelope'
import type { Origin } from '../../../shared/protocol/drafts/payloads'
import { isLongText, isSettingKey, keysOf, valuesIn, type SettingKey } from '../../../shared/protocol/drafts/request'
import { sha256Hex } from '../../../shared/protocol/events/signatures'
import { acceptanceOf, passedOnId, type Acceptance, type Rank } from '../../../shared/protocol/settings/acceptance'
import { fold, hashOf, noSettings, type Setting, type Settings } from '../../../shared/protocol/settings/fold'
import type { Changes } from './changes'
import type { Drafts } from './drafts'
import type { Rejections } from './rejections'
import { SealedTable } from './sealed-table'
import type { Vault } from './vault'

/** A draft's id and its sender, or the `e` id of an owner's own change and its agent. */
export type AnswerKey = { id: string; agent: string }

type AcceptanceRow = {
  draft_id: string
  agent: string
  subject: string
  id: string
  position: number
  decided_at_ms: number
  at: number
  is_readable: number
}

/** Prompts and files are left out: each is read from its signed event when it is first needed. */
type Saved = { values: Record<string, Rank & { value?: string | null }>; gaps: Rank[] }

const FIRST_RESOLUTION = '(SELECT min(seq) FROM resolutions WHERE draft_id = ?1 AND agent = ?2)'

const textKey = (agent: string, key: SettingKey, hash: string): string => sha256Hex(agent + key + hash).slice(0, 16)
const isText = (key: string): key is SettingKey => isSettingKey(key) && isLongText(key)
/** How far back a search for the value at some time goes. */
const MOST_VERSIONS_READ = 50

/** Tells without reading a text that has not been read yet. Such a one is a getter, and a deletion never is. */
export const isDeleted = (setting: Setting | undefined): boolean =>
  Object.getOwnPropertyDescriptor(setting ?? {}, 'value')?.value === null

/** Each agent's acceptances, folded once and kept, so that a launch costs the same however long the history is. */
export class StoredSettings {
  readonly #table: SealedTable<Saved>
  readonly #byAgent = new Map<string, Settings>()

  constructor(
    readonly db: Database,
    vault: Vault,
    readonly drafts: Drafts,
    readonly rejections: Rejections,
    readonly changes: Changes,
  ) {
    this.#table = new SealedTable(db, vault, 'settings', 'agent', (agent) => changes.agent(agent))
  }

  reload(): void {
    this.#table.reload()
    this.#byAgent.clear()
  }

  get agents(): string[] {
    return this.#table.keys
  }

  of(agent: string): Settings | undefined {
    const saved = this.#table.get(agent)
    return saved && remembered(this.#byAgent, agent, () => this.#revive(agent, saved))
  }

  get isBehind(): boolean {
    return this.db.get('SELECT 1 FROM unfolded') !== undefined
  }

  /** Versions count from 1. Without an id, the latest. Null for an acceptance that is not the agent's. */
  versionOf(agent: string, id?: string): number | null {
    const row = id === undefined ? undefined : this.#row(agent, id)
    if (id !== undefined && !row) return null
    const upTo = row ? [row.position, row.decided_at_ms, row.id] : [Number.MAX_SAFE_INTEGER, 0, '']
    const sql = `SELECT count(DISTINCT id) AS count FROM acceptances
                 WHERE subject = ? AND (position, decided_at_ms, id) <= (?, ?, ?)`
    return this.db.get<{ count: number }>(sql, agent, ...upTo)?.count ?? 0
  }

  firstAcceptedAt(agent: string): number | null {
    const sql = 'SELECT at FROM acceptances WHERE subject = ? ORDER BY position LIMIT 1'
    return this.db.get<{ at: number }>(sql, agent)?.at ?? null
  }

  originOf(agent: string, id: string): Origin | undefined {
    const exchange = this.#exchangeOf(agent, id)
    return exchange && this.drafts.answersTo(exchange)[0]?.payload.origin
  }

  /** The latest version of a prompt or file with this hash. */
  textWithHash(agent: string, key: SettingKey, hash: string): { id: string; value: string } | undefined {
    const sql = 'SELECT id FROM acceptances WHERE subject = ? AND text_key = ? ORDER BY position DESC LIMIT 1'
    const id = this.db.get<{ id: string }>(sql, agent, textKey(agent, key, hash))?.id
    return id === undefined ? undefined : { id, value: this.#valueIn(agent, id, key) ?? '' }
  }

  /** What a setting was at a time, where that can be told. */
  valueAt(agent: string, key: SettingKey, at: number): string | null | undefined {
    const sql = `SELECT id, is_readable FROM acceptances WHERE subject = ? AND at <= ?
                 ORDER BY position DESC, decided_at_ms DESC LIMIT ${MOST_VERSIONS_READ}`
    for (const { id, is_readable } of this.db.all<AcceptanceRow>(sql, agent, at)) {
      const value = this.#valueIn(agent, id, key)
      if (value !== undefined || !is_readable) return value
    }
    return undefined
  }

  /** Folds in up to `most` acceptances. The newest go first, since they give the current values. */
  catchUp(most: number): void {
    const sql = 'SELECT at, draft_id AS id, agent FROM unfolded ORDER BY at DESC LIMIT ?'
    const touched = new Map<string, Settings>()
    for (const { at, id, agent } of this.db.all<AnswerKey & { at: number }>(sql, most)) {
      this.#fold({ id, agent }, touched)
      this.db.run('DELETE FROM unfolded WHERE at = ? AND draft_id = ? AND agent = ?', at, id, agent)
    }
    for (const [agent, settings] of touched) this.#save(agent, settings)
    this.changes.other()
  }

  acceptance({ id, agent }: AnswerKey): Acceptance | undefined {
    const row = this.drafts.get(id)
    const answers = this.drafts.answersTo({ id, agent })
    const isNeeded = row?.agent === agent && answers[0]?.status === 'accepted' && !answers[0].payload.applied
    const draft = isNeeded ? this.drafts.openDraft(row) : undefined
    return acceptanceOf(id, answers, draft?.ok ? draft.value.request : undefined)
  }

  #row(agent: string, id: string): AcceptanceRow | undefined {
    const sql = `SELECT * FROM acceptances WHERE seq IN (SELECT seq FROM resolutions WHERE draft_id IN (?1, ?2))
                 AND id = ?1 AND +subject = ?3 ORDER BY is_readable DESC, position DESC LIMIT 1`
    return this.db.get(sql, id, passedOnId(id), agent)
  }

  #exchangeOf(agent: string, id: string): AnswerKey | undefined {
    const row = this.#row(agent, id)
    return row && { id: row.draft_id, agent: row.agent }
  }

  #valueIn(agent: string, id: string, key: SettingKey): string | null | undefined {
    const exchange = this.#exchangeOf(agent, id)
    const request = exchange && this.acceptance(exchange)?.request
    return request ? valuesIn(request)[key] : undefined
  }

  #fold(exchange: AnswerKey, touched: Map<string, Settings>): void {
    const sql = `DELETE FROM acceptances WHERE seq = ${FIRST_RESOLUTION} RETURNING *`
    const before = this.db.get<AcceptanceRow>(sql, exchange.id, exchange.agent)
    const acceptance = this.acceptance(exchange)
    if (acceptance) this.#list(exchange, acceptance)
    const isOvertaken =
      before &&
      (before.subject !== acceptance?.agent ||
        before.position !== acceptance.order ||
        before.decided_at_ms !== acceptance.decidedAtMs ||
        before.at !== acceptance.at)
    if (isOvertaken) touched.set(before.subject, this.#foldAfresh(before.subject))
    // A request that was passed on holds its text, even where the draft is lost.
    if (!acceptance || (!acceptance.request && this.#row(acceptance.agent, acceptance.id)?.is_readable)) return
    fold(
      remembered(touched, acceptance.agent, () => this.of(acceptance.agent) ?? noSettings()),
      acceptance,
    )
  }

  #list({ id: draftId, agent }: AnswerKey, { request, agent: subject, id, order, decidedAtMs, at }: Acceptance): void {
    const values = request ? valuesIn(request) : {}
    const text = keysOf(values).find(isLongText)
    const found = text ? textKey(subject, text, hashOf(values[text])) : null
    const row = [draftId, agent, subject, id, order, decidedAtMs, at, Number(request !== null), found]
    this.db.run(`INSERT INTO acceptances VALUES (${FIRST_RESOLUTION}, ?1, ?2, ?, ?, ?, ?, ?, ?, ?)`, ...row)
    const unreadable = request ? undefined : this.drafts.get(draftId)
    const opened = unreadable && this.drafts.openDraft(unreadable)
    if (!unreadable || opened?.ok !== false) return
    const { agent: sender, created_at } = unreadable
    this.rejections.add({ id: draftId, kind: DRAFT_KIND, sender, created_at, relay: null, cause: opened.error })
  }

  #foldAfresh(subject: string): Settings {
    const sql = 'SELECT draft_id AS id, agent FROM acceptances WHERE subject = ? ORDER BY is_readable'
    const acceptances = this.db.all<AnswerKey>(sql, subject).flatMap((each) => this.acceptance(each) ?? [])
    return acceptances.filter(({ agent }) => agent === subject).reduce(fold, noSettings())
  }

  #save(agent: string, settings: Settings): void {
    const entries = Object.entries(settings.values) as [string, Setting][]
    const values = entries.map(([key, setting]): [string, Saved['values'][string]] => {
      const { id, order, decidedAtMs, at } = setting
      const isLeftOut = isText(key) && !isDeleted(setting)
      return [key, { id, order, decidedAtMs, at, ...(!isLeftOut && { value: setting.value }) }]
    })
    this.#byAgent.set(agent, settings)
    if (values.length + settings.gaps.length === 0) this.#table.delete(agent)
    else this.#table.set(agent, { values: Object.fromEntries(values), gaps: settings.gaps })
  }

  #revive(agent: string, { values, gaps }: Saved): Settings {
    const revived = Object.entries(values).map(([key, saved]) => {
      if (saved.value !== undefined || !isText(key)) return [key, saved]
      let text: string | undefined
      const get = (): string => (text ??= this.#valueIn(agent, saved.id, key) ?? '')
      return [key, Object.defineProperty({ ...saved }, 'value', { get, enumerable: true })]
    })
    return { values: Object.fromEntries(revived), gaps }
  }
}
