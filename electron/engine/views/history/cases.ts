import { remembered } from '../../../../shared/protocol/base/collections'
import { acceptanceOf, type Acceptance } from '../../../../shared/protocol/settings/settings'
import type { DraftPayload, ResolutionPayload } from '../../../../shared/protocol/drafts/payloads'
import type { DraftRow } from '../../store/drafts'
import type { Store } from '../../store/store'

export type Resolution = { id: string; created_at: number; payload: ResolutionPayload }

/** One draft with the owner's answers to it, decrypted. It is never changed: news makes a new one. */
export type Case = {
  id: string
  sender: string
  /** Missing when only the answer is known, as after an agent deletes its draft from the relay. */
  row: DraftRow | undefined
  /** Also missing when the draft does not decrypt. */
  payload: DraftPayload | undefined
  /** Earliest first. */
  resolutions: Resolution[]
  acceptance: Acceptance | undefined
}

type News = { id: string; agent: string; subject: string | null }

/** Decrypts each draft when it is first asked for, and keeps up with the store. Nothing here is ever written to disk. */
export class Cases {
  /** Grows whenever `catchUp` finds that anything was stored. */
  version = 0
  /** Every draft's id, with its sender. Those that were stored or answered later come later. */
  readonly senders = new Map<string, string>()
  readonly #bySubject = new Map<string, Set<string>>()
  readonly #opened = new Map<string, Case>()
  #seen = { event: 0, record: 0 }

  constructor(readonly store: Store) {}

  catchUp(): void {
    const { db } = this.store
    const latest = db.get<{ event: number; record: number }>(
      'SELECT (SELECT ifnull(max(seq), 0) FROM events) AS event, (SELECT ifnull(max(rowid), 0) FROM records) AS record',
    )!
    if (latest.event === this.#seen.event && latest.record === this.#seen.record) return
    const news = db.all<News>(
      `SELECT id, agent, NULL AS subject, created_at FROM drafts WHERE seq > ?1
       UNION ALL SELECT draft_id, agent, subject, created_at FROM resolutions WHERE seq > ?1 ORDER BY created_at`,
      this.#seen.event,
    )
    for (const { id, agent, subject } of news) {
      this.#opened.delete(id)
      this.senders.delete(id)
      this.senders.set(id, agent)
      if (subject) remembered(this.#bySubject, subject, () => new Set()).add(id)
    }
    // A deletion, or the answer to another draft, can close one of these.
    for (const { id, state } of db.all<DraftRow>("SELECT id, state FROM drafts WHERE state != 'resolved'"))
      if (this.#opened.get(id)?.row?.state !== state) this.#opened.delete(id)
    this.#seen = latest
    this.version++
  }

  get subjects(): Iterable<string> {
    return this.#bySubject.keys()
  }

  /** The drafts with an acceptance that names this agent, whether or not that acceptance stands. */
  idsAbout(agent: string): string[] {
    return [...(this.#bySubject.get(agent) ?? [])]
  }

  /** Decrypts nothing. */
  peek(id: string): Case | undefined {
    return this.#opened.get(id)
  }

  open(id: string): Case {
    return remembered(this.#opened, id, () => this.#read(id))
  }

  #read(id: string): Case {
    const { drafts } = this.store
    const row = drafts.get(id)
    const sender = row?.agent ?? this.senders.get(id) ?? ''
    const opened = row && drafts.openDraft(row)
    const payload = opened?.ok ? opened.value : undefined
    const resolutions = drafts
      .resolutionsOf({ id, agent: sender })
      .map((each) => ({ id: each.id, created_at: each.created_at, payload: drafts.openResolution(each) }))
    const acceptance = payload && resolutions[0] && acceptanceOf({ id, request: payload.request }, resolutions[0])
    return { id, sender, row, payload, resolutions, acceptance }
  }
}
