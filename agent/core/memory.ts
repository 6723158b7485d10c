import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { openNote, revokedKey } from '../../shared/protocol/control/notes'
import { newestFirst, type Dated, type NostrEvent } from '../../shared/protocol/events/event'
import { verifyEvent } from '../../shared/protocol/events/signatures'
import { signerOf, type Signer } from '../../shared/protocol/events/signer'
import { acceptanceOf, firstSignature, standing, type Acceptance } from '../../shared/protocol/settings/acceptance'
import { fold, noSettings, type Settings as Folded } from '../../shared/protocol/settings/fold'
import { EncryptedCache } from '../state/encrypted-cache'
import { IndexedJournal, type Bookmark } from '../state/indexed-journal'
import type { Credentials } from './credentials'
import { stateOf } from './describe'
import { DraftBook, type AnswerEntry, type DraftEntry, type Filed } from './draft-book'

/** All that a relay held of one kind, dated up to `until`, has been read: `count` events. Times are by our own clock. */
export type Cursor = { until: number; count: number; readWholeAt: number; failedToCountAt?: number }

/** What follows from the journal up to a bookmark. It only saves time: without it, the whole journal is read. */
type Snapshot = {
  bookmark: Bookmark
  folded: Folded
  unansweredIds: string[]
  newestDrafts: Dated[]
  isRevoked: boolean
  hasReadSettings: boolean
  cursors: Record<string, Cursor>
}

/** More than a listing usually asks for. A longer one reads the whole journal. */
const NEWEST_DRAFTS_NOTED = 200

/** A snapshot with thousands of files is slow to write, so saving in the background gets only a share of the time. */
const SAVING = { leastDelayMs: 1000, mostShare: 0.02 }

const decisionOf = (answers: AnswerEntry[]): string | undefined => {
  const answer = standing(answers)
  return answer && firstSignature(answer).id
}

/**
 * What an agent knows, from the relay and from its journal. Any process may save the snapshot at any time, since each
 * snapshot is true of the journal up to its own bookmark, and the next process reads on from there.
 */
export class Memory {
  readonly signer: Signer
  readonly book: DraftBook
  isRevoked = false
  readonly #owner?: string
  readonly #journal?: IndexedJournal
  readonly #snapshot?: EncryptedCache<Snapshot>
  #folded = noSettings()
  #unansweredIds = new Set<string>()
  #newestDrafts: Dated[] = []
  #isWholeJournalLoaded = false
  #cursors: Snapshot['cursors'] = {}
  /** The drafts with news that is not folded in yet, and the signatures of the events that brought it. */
  readonly #changedDrafts = new Set<string>()
  readonly #unfoldedEvents = new Set<string>()
  readonly #taken = new WeakSet<Filed>()
  #hasReadSettings = false
  #isSaved = true
  #saveDelayMs = SAVING.leastDelayMs
  #saveTimer?: NodeJS.Timeout

  constructor({ identity, owner }: Credentials, stateDir: string | undefined, warn: (message: string) => void) {
    this.signer = signerOf(identity)
    this.#owner = owner
    this.book = new DraftBook(this.signer, owner, (key) => this.#journal?.find(key) ?? [])
    if (!stateDir || !owner) return
    // Each format's version is in its name, so that no release misreads or overwrites another's file.
    const path = (ending: string): string => join(stateDir, `${identity.pubkey}.v1.${ending}`)
    this.#journal = new IndexedJournal(path('jsonl'), warn)
    this.#snapshot = new EncryptedCache(path('snapshot'), identity.secretKey, `snapshot ${owner}`)
    const snapshot = this.#snapshot.read()
    const resumes = snapshot && this.#journal.resumeFrom(snapshot.bookmark)
    if (resumes) {
      this.#folded = snapshot.folded
      this.#unansweredIds = new Set(snapshot.unansweredIds)
      this.#newestDrafts = snapshot.newestDrafts
      this.#cursors = snapshot.cursors
      this.isRevoked = snapshot.isRevoked
    }
    this.readJournal()
    this.#hasReadSettings = resumes ? snapshot.hasReadSettings : Object.keys(this.folded.values).length > 0
  }

  /** False until one read of the answers has reached its end: before that, the settings may be only a part. */
  get hasReadSettings(): boolean {
    return this.#hasReadSettings
  }

  noteAnswersRead(): void {
    this.#isSaved &&= this.#hasReadSettings
    this.#hasReadSettings = true
  }

  get hasJournal(): boolean {
    return this.#journal !== undefined
  }

  get folded(): Folded {
    this.#foldChanges()
    return this.#folded
  }

  /** Newest first. */
  get pendingDrafts(): DraftEntry[] {
    this.#foldChanges()
    const drafts = [...this.#unansweredIds].flatMap((id) => this.book.draft(id) ?? [])
    const writtenAt = ({ payload }: DraftEntry): number => Date.parse(payload.timestamp) || 0
    return drafts
      .filter((draft) => stateOf(this.book, draft) === 'pending')
      .sort((a, b) => b.created_at - a.created_at || writtenAt(b) - writtenAt(a))
  }

  /** The drafts that the owner accepted for this agent, and that are not known. */
  get lackingDraftIds(): string[] {
    const ids = new Set([...this.#folded.gaps.map(({ id }) => id), ...this.#changedDrafts])
    return [...ids].filter((id) => this.#acceptance(id)?.request === null)
  }

  get cursors(): Readonly<Snapshot['cursors']> {
    return this.#cursors
  }

  moveCursor(name: string, cursor: Cursor): void {
    this.#cursors[name] = cursor
    this.#isSaved = false
  }

  /** Takes events from anywhere, and journals those that are new and pass every check. */
  keep(events: NostrEvent[]): void {
    if (events.length === 0) return
    this.readJournal()
    const fresh: NostrEvent[] = []
    for (const event of events) {
      const copies = this.#journal?.copiesOf(event.id) ?? []
      if (copies.length === 0) {
        const filed = this.#take(event)
        if (this.#journal && filed?.keys().length) fresh.push(event)
      }
      // The book recalls the journal's copy when it is needed. One that differs may be the only sound one.
      else if (!copies.some((copy) => isDeepStrictEqual(copy, event))) this.book.add(event)
    }
    this.#journal?.append(fresh)
    this.readJournal()
    // A burst of events is saved once. If the process ends first, the next one finds them in the journal.
    if (this.#journal) this.#saveTimer ??= setTimeout(() => this.save(), this.#saveDelayMs).unref()
  }

  /** Takes in what other processes have kept. */
  readJournal(): void {
    this.#journal?.readNew((event) => this.#take(event)?.keys() ?? [])
  }

  loadWholeJournal(): void {
    this.readJournal()
    if (!this.#isWholeJournalLoaded) for (const event of this.#journal?.all() ?? []) this.book.add(event)
    this.#isWholeJournalLoaded = true
  }

  /** Loads at least so many of the newest drafts, with all others of the same second. */
  loadNewestDrafts(count: number): void {
    this.readJournal()
    this.#foldChanges()
    const noted = this.#newestDrafts
    const from = noted[count - 1]?.created_at ?? 0
    if (noted.length === NEWEST_DRAFTS_NOTED && noted.at(-1)!.created_at >= from) return this.loadWholeJournal()
    for (const { id, created_at } of noted) if (created_at >= from) this.book.draft(id)
  }

  save(): void {
    clearTimeout(this.#saveTimer)
    this.#saveTimer = undefined
    this.readJournal()
    if (this.#isSaved || !this.#journal?.isIntact) return
    const { folded, isRevoked, hasReadSettings, cursors } = this
    const unansweredIds = [...this.#unansweredIds]
    this.#isSaved = true
    const startedAt = performance.now()
    try {
      this.#snapshot?.write({
        bookmark: this.#journal.bookmark,
        folded,
        unansweredIds,
        newestDrafts: this.#newestDrafts,
        isRevoked,
        hasReadSettings,
        cursors,
      })
    } catch {
      // The next run is slower, and no less right.
    }
    this.#saveDelayMs = Math.max(SAVING.leastDelayMs, (performance.now() - startedAt) / SAVING.mostShare)
  }

  #take(event: NostrEvent): Filed | undefined {
    const filed = this.#takeRevocation(event) ?? this.book.add(event)
    if (!filed || this.#taken.has(filed)) return filed
    this.#taken.add(filed)
    for (const id of filed.draftIds) this.#changedDrafts.add(id)
    this.#unfoldedEvents.add(event.sig)
    this.#isSaved = false
    return filed
  }

  #takeRevocation(event: NostrEvent): Filed | undefined {
    if (event.pubkey !== this.#owner || revokedKey(event) !== this.signer.pubkey) return undefined
    if (!verifyEvent(event).ok || !openNote(event, this.signer).ok) return undefined
    this.isRevoked = true
    return { draftIds: [], keys: () => [event.id] }
  }

  #answersTo(draftId: string): AnswerEntry[] {
    return this.#owner ? this.book.answersTo({ owner: this.#owner, agent: this.signer.pubkey, draftId }) : []
  }

  /** An acceptance that names another agent is none of this one's. */
  #acceptance(draftId: string): Acceptance | undefined {
    const acceptance = acceptanceOf(draftId, this.#answersTo(draftId), this.book.draft(draftId)?.payload.request)
    return acceptance?.agent === this.signer.pubkey ? acceptance : undefined
  }

  /** An answer that came late stands in place of one that was folded, and a fold cannot take anything back out. */
  #isOverturned(draftId: string): boolean {
    const answers = this.#answersTo(draftId)
    const earlier = answers.filter(({ sig }) => !this.#unfoldedEvents.has(sig))
    return earlier.length > 0 && decisionOf(earlier) !== decisionOf(answers)
  }

  #foldChanges(): void {
    const startsOver = [...this.#changedDrafts].some((id) => this.#isOverturned(id))
    if (startsOver) {
      this.loadWholeJournal()
      this.#folded = noSettings()
    }
    for (const id of startsOver ? this.book.answeredIds() : this.#changedDrafts) {
      const acceptance = this.#acceptance(id)
      if (acceptance) fold(this.#folded, acceptance)
    }
    if (this.#changedDrafts.size === 0) return
    const newest = this.#newestDrafts.filter(({ id }) => !this.#changedDrafts.has(id))
    for (const id of this.#changedDrafts) {
      const draft = this.book.draft(id)
      if (draft) newest.push({ id, created_at: draft.created_at })
      if (draft && stateOf(this.book, draft) === 'pending') this.#unansweredIds.add(id)
      else this.#unansweredIds.delete(id)
    }
    this.#newestDrafts = newest.sort(newestFirst).slice(0, NEWEST_DRAFTS_NOTED)
    this.#changedDrafts.clear()
    this.#unfoldedEvents.clear()
  }
}
