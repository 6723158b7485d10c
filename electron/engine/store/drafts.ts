import type { Verdict } from '../../../shared/protocol/drafts/fields'
import { draftState, mayWithdraw, type DraftState } from '../../../shared/protocol/drafts/lifecycle'
import type { DraftPayload, ResolutionPayload } from '../../../shared/protocol/drafts/payloads'
import { openDraft, openResolution } from '../../../shared/protocol/drafts/sealing'
import { parseJson } from '../../../shared/protocol/base/json'
import { expiryOf, parseEvent, type NostrEvent } from '../../../shared/protocol/events/event'
import { ok, type Result } from '../../../shared/protocol/base/result'
import type { Database } from '../../../shared/node/sqlite/database'
import { nowSeconds } from '../../../shared/protocol/base/time'
import { DamagedDataError } from './damage'
import type { Senders } from './senders'

type EventRow = { seq: number; id: string; agent: string; created_at: number }

export type DraftRow = EventRow & {
  request_key: string | null
  expires_at: number | null
  /** Read it through `stateOf`, which adds expiry. */
  state: Exclude<DraftState, 'expired'>
  notified: number
}
export type ResolutionRow = EventRow & {
  draft_id: string
  request_key: string
  status: Verdict
  subject: string | null
}
export type ResolutionFacts = Pick<ResolutionRow, 'agent' | 'draft_id' | 'request_key' | 'status' | 'subject'>

export type OpenedDraft = { payload: DraftPayload; requestKey: string }

export function stateOf({ state, expires_at }: DraftRow, now = nowSeconds()): DraftState {
  if (state !== 'pending') return state
  return draftState({ isAnswered: false, isRequestIdAnswered: false, isDeleted: false, expiresAt: expires_at }, now)
}

/** Checked drafts, resolutions and deletions. Each draft's state follows from them, in whatever order they come. */
export class Drafts {
  /** What the checks decrypted, by draft id, until the queue asks for it or the store rests. */
  readonly justOpened = new Map<string, DraftPayload>()

  constructor(
    readonly db: Database,
    readonly senders: Senders,
  ) {}

  get(id: string): DraftRow | undefined {
    return this.db.get('SELECT * FROM drafts WHERE id = ?', id)
  }

  /** `pending` includes the drafts that have expired. */
  inState(state: Exclude<DraftRow['state'], 'resolved'>): DraftRow[] {
    return this.db.all("SELECT * FROM drafts WHERE state != 'resolved' AND state = ?", state)
  }

  /** Earliest first, so the first is the one that stands. */
  resolutionsOf({ id, agent }: Pick<DraftRow, 'id' | 'agent'>): ResolutionRow[] {
    return this.db.all('SELECT * FROM resolutions WHERE draft_id = ? AND agent = ? ORDER BY created_at, id', id, agent)
  }

  resolutionSeq(id: string, draftId: string): number | undefined {
    return this.db.get<{ seq: number }>('SELECT seq FROM resolutions WHERE draft_id = ? AND id = ?', draftId, id)?.seq
  }

  hasDeletion(id: string, target: string): boolean {
    return this.db.get('SELECT 1 FROM deletions WHERE target = ? AND id = ?', target, id) !== undefined
  }

  event(seq: number): NostrEvent {
    const row = this.db.get<{ json: string }>('SELECT json FROM events WHERE seq = ?', seq)
    const event = parseEvent(parseJson(row?.json ?? ''))
    if (!event.ok) throw new DamagedDataError('A stored event cannot be read.')
    return event.value
  }

  /** This can fail for a draft that was already resolved when it arrived, since it was stored unopened. */
  openDraft({ seq, id, agent }: EventRow): Result<DraftPayload> {
    const payload = this.justOpened.get(id)
    if (payload && this.justOpened.delete(id)) return ok(payload)
    return openDraft(this.event(seq).content, this.senders.conversationKey(agent))
  }

  openResolution({ seq, agent }: EventRow): ResolutionPayload {
    const payload = openResolution(this.event(seq).content, this.senders.conversationKey(agent))
    if (!payload.ok) throw new DamagedDataError('A stored resolution does not decrypt.')
    return payload.value
  }

  addDraft(event: NostrEvent, opened: OpenedDraft | null): number {
    const requestKey = opened?.requestKey ?? null
    const seq = this.#addEvent(event)
    const draft = { id: event.id, agent: event.pubkey, request_key: requestKey }
    const resolutions = this.db.all<Pick<ResolutionRow, 'status'>>(
      'SELECT status FROM resolutions WHERE draft_id = ? AND agent = ?',
      draft.id,
      draft.agent,
    )
    const state = resolutions.length > 0 ? 'resolved' : this.#unansweredState(draft)
    const row = [seq, draft.id, draft.agent, event.created_at, requestKey, expiryOf(event), state]
    this.db.run('INSERT INTO drafts VALUES (?, ?, ?, ?, ?, ?, ?, 0)', ...row)
    if (resolutions.some(({ status }) => status === 'accepted')) this.#markUnfolded(seq)
    if (opened && state === 'pending') this.justOpened.set(draft.id, opened.payload)
    return seq
  }

  addResolution(event: NostrEvent, { agent, draft_id, request_key, status, subject }: ResolutionFacts): number {
    const seq = this.#addEvent(event)
    const row = [seq, event.id, draft_id, agent, event.created_at, request_key, status, subject]
    this.db.run('INSERT INTO resolutions VALUES (?, ?, ?, ?, ?, ?, ?, ?)', ...row)
    const draft = this.get(draft_id)
    if (draft?.agent === agent) {
      this.#setState(draft, 'resolved')
      if (this.resolutionsOf(draft).some((each) => each.status === 'accepted')) this.#markUnfolded(draft.seq)
    }
    const sharingTheId = this.db.all<DraftRow>(
      "SELECT * FROM drafts WHERE state != 'resolved' AND state IN ('pending', 'withdrawn') AND request_key = ?",
      request_key,
    )
    for (const other of sharingTheId) this.#setState(other, this.#unansweredState(other))
    return seq
  }

  /** A deletion withdraws a pending draft, and erases nothing. */
  addDeletion(event: NostrEvent, targets: string[]): void {
    const seq = this.#addEvent(event)
    for (const target of targets) {
      this.db.run(
        'INSERT OR IGNORE INTO deletions VALUES (?, ?, ?, ?, ?)',
        target,
        event.id,
        event.pubkey,
        event.created_at,
        seq,
      )
      const draft = this.get(target)
      if (draft?.state === 'pending') this.#setState(draft, this.#unansweredState(draft))
    }
  }

  markNotified(ids: string[]): void {
    this.db.run('UPDATE drafts SET notified = 1 WHERE id IN (SELECT value FROM json_each(?))', JSON.stringify(ids))
  }

  #addEvent(event: NostrEvent): number {
    return this.db.run('INSERT INTO events (json) VALUES (?)', JSON.stringify(event)).lastInsertRowid
  }

  #markUnfolded(seq: number): void {
    this.db.run('INSERT OR IGNORE INTO unfolded VALUES (?)', seq)
  }

  #setState({ seq }: DraftRow, state: DraftState): void {
    this.db.run('UPDATE drafts SET state = ? WHERE seq = ?', state, seq)
  }

  #unansweredState({ id, agent, request_key }: Pick<DraftRow, 'id' | 'agent' | 'request_key'>): DraftState {
    const parties = { agent, owner: this.senders.owner.pubkey }
    const deleters = this.db.all<{ author: string }>('SELECT author FROM deletions WHERE target = ?', id)
    const sameId = this.db.get('SELECT 1 FROM resolutions WHERE request_key = ? AND agent = ?', request_key, agent)
    const isDeleted = deleters.some(({ author }) => mayWithdraw(author, parties))
    return draftState({ isAnswered: false, isRequestIdAnswered: sameId !== undefined, isDeleted, expiresAt: null }, 0)
  }
}
