import { remembered } from '../../../shared/protocol/base/collections'
import { ok, type Result } from '../../../shared/protocol/base/result'
import { nowSeconds } from '../../../shared/protocol/base/time'
import { keysOf, valuesIn } from '../../../shared/protocol/drafts/request'
import { settingOf } from '../../../shared/protocol/settings/fold'
import { stackRevisions, subjectOf } from '../../../shared/review/drafts/revisions'
import type { BaseOf, SentDraft, Stack } from '../../../shared/review/drafts/revisions'
import { isInForce } from '../store/decision'
import { sentAtOf, stateOf, type DraftRow } from '../store/drafts'
import type { Store } from '../store/store'
import { textWithHash } from './situation'

export type PendingDraft = SentDraft & { subject: string; expiresAt: number | null; isNotified: boolean }

export function readDraft({ drafts }: Store, row: DraftRow): Result<SentDraft> {
  const payload = drafts.openDraft(row)
  if (!payload.ok) return payload
  const writtenAtMs = Math.min(
    Date.parse(payload.value.timestamp) || 0,
    row.arrived_at_ms ?? (row.created_at + 1) * 1000,
  )
  const times = { sentAt: sentAtOf(row), writtenAtMs, datedAt: row.created_at }
  return ok({ id: row.id, agent: row.agent, ...times, payload: payload.value })
}

/** The drafts that wait for the owner, in stacks of revisions. Only those that a write touched are read again. */
export class Queue {
  readonly #drafts = new Map<string, PendingDraft>()
  readonly #bySubject = new Map<string, Map<string, PendingDraft>>()
  readonly #stacks = new Map<string, Stack<PendingDraft>[]>()
  readonly #unreadable = new Map<string, { row: DraftRow; cause: string }>()
  readonly #bases = new WeakMap<SentDraft, string>()
  /** Undefined until the first reading, and after a write so large that one query is quicker than one for each id. */
  #staleIds?: Set<string>
  /** The subjects whose stacking rests on a file's signed text, which may yet be folded in, or change. */
  readonly #restingOnSettings = new Set<string>()
  readonly #staleSubjects = new Set<string | undefined>()
  #nextExpiry = Infinity

  constructor(readonly store: Store) {
    store.changes.listen(({ drafts, decisions, agents }) => {
      if (agents.size > 0) for (const subject of this.#restingOnSettings) this.#staleSubjects.add(subject)
      const ids = [...drafts, ...decisions].filter((id) => this.#drafts.has(id) || !this.isDeciding(id))
      if (ids.length > Math.max(this.#drafts.size, store.decisions.table.size)) this.#staleIds = undefined
      if (this.#staleIds) for (const id of ids) this.#staleIds.add(id)
    })
  }

  /** A stack is a new object only when one of its drafts came or went. */
  get stacks(): Stack<PendingDraft>[] {
    this.#update()
    return [...this.#stacks.values()].flat()
  }

  get drafts(): ReadonlyMap<string, PendingDraft> {
    this.#update()
    return this.#drafts
  }

  /** Stored drafts that this release cannot read. They are listed as rejected, and hold nothing up. */
  get unreadable(): { row: DraftRow; cause: string }[] {
    this.#update()
    return [...this.#unreadable.values()]
  }

  /** When a pending draft next expires, in seconds. */
  get nextExpiry(): number {
    this.#update()
    return this.#nextExpiry
  }

  stackOf(id: string): Stack<PendingDraft> | undefined {
    const draft = this.drafts.get(id)
    const stacks = (draft && this.#stacks.get(draft.subject)) ?? []
    return stacks.find(({ newest, older }) => newest === draft || older.includes(draft!))
  }

  /** For a draft that cannot be shown. It is then listed as rejected, until the next launch tries again. */
  setAside(id: string, cause: string): void {
    const row = this.store.drafts.get(id)
    this.#staleSubjects.add(this.#remove(id))
    if (row) this.#unreadable.set(id, { row, cause })
  }

  isDeciding(id: string): boolean {
    const decision = this.store.decisions.get(id)
    return decision !== undefined && isInForce(decision)
  }

  readonly #baseOf: BaseOf = (draft) => {
    const { agent, payload } = draft
    const key = keysOf(valuesIn(payload.request))[0]!
    const [hash, settings] = [payload.base?.[key], this.store.settings.of(agent)]
    const base = hash && (this.#bases.get(draft) ?? textWithHash(this.store, agent, key, hash))
    if (base === undefined) this.#restingOnSettings.add(subjectOf(draft))
    else this.#bases.set(draft, base)
    return hash ? base : ((settings && settingOf(settings, key)?.value) ?? '')
  }

  #update(): void {
    const now = nowSeconds()
    const hasExpired = this.#nextExpiry <= now
    if (this.#staleIds?.size === 0 && this.#staleSubjects.size === 0 && !hasExpired) return
    const { drafts } = this.store
    const rows = new Map<string, DraftRow | undefined>()
    if (this.#staleIds && !hasExpired) for (const id of this.#staleIds) rows.set(id, drafts.get(id))
    else {
      this.#nextExpiry = Infinity
      for (const id of [...this.#drafts.keys(), ...this.#unreadable.keys()]) rows.set(id, undefined)
      for (const row of drafts.inState('pending')) rows.set(row.id, row)
    }
    this.#staleIds = new Set()

    const subjects = this.#staleSubjects
    for (const [id, row] of rows) {
      const isPending = row !== undefined && stateOf(row, now) === 'pending' && !this.isDeciding(id)
      subjects.add(isPending ? this.#add(row) : this.#remove(id))
    }
    for (const subject of subjects) if (subject !== undefined) this.#restack(subject)
    subjects.clear()
  }

  /** Both give the subject whose drafts are now different. */
  #add(row: DraftRow): string | undefined {
    this.#nextExpiry = Math.min(this.#nextExpiry, row.expires_at ?? Infinity)
    if (this.#drafts.has(row.id) || this.#unreadable.has(row.id)) return undefined
    const sent = readDraft(this.store, row)
    if (!sent.ok) return void this.#unreadable.set(row.id, { row, cause: sent.error })
    const subject = subjectOf(sent.value)
    const draft = { ...sent.value, subject, expiresAt: row.expires_at, isNotified: row.notified === 1 }
    this.#drafts.set(row.id, draft)
    remembered(this.#bySubject, subject, () => new Map()).set(row.id, draft)
    return subject
  }

  #remove(id: string): string | undefined {
    const subject = this.#drafts.get(id)?.subject
    this.#unreadable.delete(id)
    this.#drafts.delete(id)
    if (subject !== undefined) this.#bySubject.get(subject)?.delete(id)
    return subject
  }

  #restack(subject: string): void {
    const drafts = this.#bySubject.get(subject)
    this.#restingOnSettings.delete(subject)
    if (!drafts?.size) {
      this.#stacks.delete(subject)
      return void this.#bySubject.delete(subject)
    }
    const before = new Map(this.#stacks.get(subject)?.map((stack) => [stack.newest, stack]))
    const stacks = stackRevisions(drafts.values(), this.#baseOf).map((stack) => {
      const held = before.get(stack.newest)
      const isSame = held?.older.length === stack.older.length && held.older.every((each, i) => each === stack.older[i])
      return isSame ? held : stack
    })
    this.#stacks.set(subject, stacks)
  }
}
