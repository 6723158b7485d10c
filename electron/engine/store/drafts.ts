import type { Verdict } from '../../../shared/protocol/drafts/fields'
import { draftState, mayWithdraw, type DraftState } from '../../../shared/protocol/drafts/lifecycle'
import type { DraftPayload, ResolutionPayload } from '../../../shared/protocol/drafts/payloads'
import { openDraft, openResolution } from '../../../shared/protocol/drafts/sealing'
import { parseJson } from '../../../shared/protocol/base/json'
import { expiryOf, parseEvent, type NostrEvent } from '../../../shared/protocol/events/event'
import { ok, type Result } from '../../../shared/protocol/base/result'
import type { Database } from '../../../shared/node/sqlite/database'
import { nowSeconds } from '../../../shared/protocol/base/time'
import { sha256Hex } from '../../../shared/protocol/events/signatures'
import { inStandingOrder } from '../../../shared/protocol/settings/acceptance'
import type { Changes } from './changes'
import { DamagedDataError } from './damage'
import type { Senders } from './senders'

type EventRow = { seq: number; id: string; agent: string; created_at: number }

export type DraftRow = EventRow & {
  request_key: string | null
  expires_at: number | null
  /** Read it through `stateOf`, which adds expiry. */
  state: Exclude<DraftState, 'expired'>
  notified: number
  /** Set only for a draft that was dated in the future when it arrived. */
  arrived_at_ms: number | null
}
export type ResolutionRow = EventRow & {
  draft_id: string
  request_key: string
  status: Verdict
  subject: string | null
}
export type StoredResolution = ResolutionRow & { payload: ResolutionPayload }
export type ResolutionFacts = Pick<ResolutionRow, 'agent' | 'draft_id' | 'request_key' | 'status' | 'subject'>

export type OpenedDraft = { payload: DraftPayload; requestKey: string }

/** The `requestId` is the agent's own text, so the database holds only its hash. */
export const requestKeyOf = (agent: string, requestId: string): string => sha256Hex(agent + requestId).slice(0, 20)

export const factsOf = (agent: string, draftId: string, payload: ResolutionPayload): ResolutionFacts => ({
  agent,
  draft_id: draftId,
  request_key: requestKeyOf(agent, payload.requestId),
  status: payload.status,
  subject: payload.agentPubkey ?? null,
})

/** A date in the future counts as the time of arrival. */
export const sentAtOf = ({ created_at, arrived_at_ms }: DraftRow): number =>
  arrived_at_ms === null ? created_at : Math.min(created_at, Math.floor(arrived_at_ms / 1000))

/** Drafts that are stored this close together came in one download, which says nothing about their order. */
const ONE_DELIVERY_MS = 1000

/** With `IN`, SQLite would build a temporary table for each resolution. */
const OPEN_WITH_REQUEST_KEY = ['pending', 'withdrawn']
  .map((state) => `SELECT * FROM drafts WHERE state != 'resolved' AND state = '${state}' AND request_key = ?1`)
  .join(' UNION ALL ')

export function stateOf({ state, expires_at }: DraftRow, now = nowSeconds()): DraftState {
  if (state !== 'pending') return state
  return draftState({ isAnswered: false, isRequestIdAnswered: false, isDeleted: false, expiresAt: expires_at }, now)
}

/** Checked drafts, resolutions and deletions. Each draft's state follows from them, in whatever order they come. */
export class Drafts {
  /** What the checks decrypted, by draft id, until the queue asks for it or the store rests. */
  readonly justOpened = new Map<string, DraftPayload>()
  #deliveredAtMs = 0

  constructor(
    readonly db: Database,
    readonly senders: Senders,
    readonly changes: Changes,
  ) {}

  get(id: string): DraftRow | undefined {
    return this.db.get('SELECT * FROM drafts WHERE id = ?', id)
  }

  /** `pending` includes the drafts that have expired. */
  inState(state: Exclude<DraftRow['state'], 'resolved'>): DraftRow[] {
    return this.db.all("SELECT * FROM drafts WHERE state != 'resolved' AND state = ?", state)
  }

  /** By their own dates. To know which one stands, use `answersTo`. */
  resolutionsOf({ id, agent }: Pick<DraftRow, 'id' | 'agent'>): ResolutionRow[] {
    return this.db.all('SELECT * FROM resolutions WHERE draft_id = ? AND agent = ? ORDER BY created_at, id', id, agent)
  }

  /** Decrypted, with the one that stands first. */
  answersTo(draft: Pick<DraftRow, 'id' | 'agent'>): StoredResolution[] {
    return this.resolutionsOf(draft)
      .map((row) => ({ ...row, payload: this.openResolution(row) }))
      .sort(inStandingOrder)
  }

  /** A sender's latest drafts that were answered, newest first, each with whether any answer was a decline. */
  lastAnswered(agent: string, most: number): (DraftRow & { is_declined: number })[] {
    return this.db.all(
      `SELECT *, EXISTS (SELECT 1 FROM resolutions WHERE draft_id = drafts.id AND status = 'declined') AS is_declined
       FROM drafts WHERE agent = ? AND state = 'resolved' ORDER BY created_at DESC, seq DESC LIMIT ?`,
      agent,
      most,
    )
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
    const answer = this.db.get<{ is_folded: number }>(
      `SELECT EXISTS (SELECT 1 FROM acceptances WHERE seq = resolutions.seq) AS is_folded
       FROM resolutions WHERE draft_id = ? AND agent = ? ORDER BY seq`,
      draft.id,
      draft.agent,
    )
    const state = answer ? 'resolved' : this.#unansweredState(draft)
    const row = [
      seq,
      draft.id,
      draft.agent,
      event.created_at,
      requestKey,
      expiryOf(event),
      state,
      this.#arrivalOf(event),
    ]
    this.db.run('INSERT INTO drafts VALUES (?, ?, ?, ?, ?, ?, ?, 0, ?)', ...row)
    // Its acceptance was folded in as a gap, which the draft now fills.
    if (answer?.is_folded) this.#markUnfolded(draft.id, draft.agent, event.created_at)
    this.changes.draft(draft.id)
    this.changes.appeared(draft.agent)
    if (state === 'pending') this.changes.pending()
    if (opened && state === 'pending') this.justOpened.set(draft.id, opened.payload)
    return seq
  }

  addResolution(event: NostrEvent, { agent, draft_id, request_key, status, subject }: ResolutionFacts): number {
    const seq = this.#addEvent(event)
    const row = [seq, event.id, draft_id, agent, event.created_at, request_key, status, subject]
    this.db.run('INSERT INTO resolutions VALUES (?, ?, ?, ?, ?, ?, ?, ?)', ...row)
    this.db.run("UPDATE drafts SET state = 'resolved' WHERE id = ? AND agent = ?", draft_id, agent)
    // An earlier decline can take the standing from an acceptance that was folded in.
    const isAccepted = "SELECT 1 FROM resolutions WHERE draft_id = ? AND status = 'accepted'"
    if (status === 'accepted' || this.db.get(isAccepted, draft_id))
      this.#markUnfolded(draft_id, agent, event.created_at)
    this.changes.draft(draft_id)
    for (const other of this.db.all<DraftRow>(OPEN_WITH_REQUEST_KEY, request_key))
      this.#setState(other, this.#unansweredState(other))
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
      if (draft) this.changes.draft(target)
      else if (event.pubkey === this.senders.owner) this.changes.records()
    }
  }

  /** The pending drafts that share this one's `requestId` are each owed their own answer, so its answer closes none. */
  keepTwinsPending(id: string): void {
    this.db.run(
      `UPDATE drafts SET request_key = NULL WHERE state != 'resolved' AND state = 'pending'
       AND request_key = (SELECT request_key FROM drafts WHERE id = ?1) AND id != ?1`,
      id,
    )
  }

  markNotified(ids: string[]): void {
    this.db.run('UPDATE drafts SET notified = 1 WHERE id IN (SELECT value FROM json_each(?))', JSON.stringify(ids))
  }

  #addEvent(event: NostrEvent): number {
    return this.db.run('INSERT INTO events (json) VALUES (?)', JSON.stringify(event)).lastInsertRowid
  }

  #arrivalOf({ created_at }: NostrEvent): number | null {
    const now = Date.now()
    if (created_at * 1000 <= now) return null
    if (Math.abs(now - this.#deliveredAtMs) > ONE_DELIVERY_MS) this.#deliveredAtMs = now
    return this.#deliveredAtMs
  }

  #markUnfolded(draftId: string, agent: string, at: number): void {
    this.db.run('INSERT INTO unfolded VALUES (?, ?, ?) ON CONFLICT DO NOTHING', at, draftId, agent)
  }

  #setState({ seq, id }: DraftRow, state: DraftState): void {
    this.db.run('UPDATE drafts SET state = ? WHERE seq = ?', state, seq)
    this.changes.draft(id)
  }

  #unansweredState({ id, agent, request_key }: Pick<DraftRow, 'id' | 'agent' | 'request_key'>): DraftState {
    const parties = { agent, owner: this.senders.owner }
    const deleters = this.db.all<{ author: string }>('SELECT author FROM deletions WHERE target = ?', id)
    const sameId = this.db.get('SELECT 1 FROM resolutions WHERE request_key = ? AND agent = ?', request_key, agent)
    const isDeleted = deleters.some(({ author }) => mayWithdraw(author, parties))
    return draftState({ isAnswered: false, isRequestIdAnswered: sameId !== undefined, isDeleted, expiresAt: null }, 0)
  }
}
