import { messageOf } from '../../shared/protocol/base/result'
import { parseEvent, type NostrEvent } from '../../shared/protocol/events/event'
import { Journal } from './journal'
import { addToIndex, placesOf, type JournalIndex } from './journal-index'

/** How far a journal has been read, and where to find what is in that part. */
export type Bookmark = { bytes: number; fingerprint: string; index: JournalIndex }

export const eventsIn = (raws: unknown[]): NostrEvent[] =>
  raws.map(parseEvent).flatMap((event) => (event.ok ? [event.value] : []))

/** A journal of which only the new lines, and those that are looked up, are ever read. Trouble with it stops nothing. */
export class IndexedJournal {
  /** False once something could not be read or written: the journal then lacks events that this process knows. */
  isIntact = true
  readonly #journal: Journal
  #bookmark?: Bookmark

  constructor(
    path: string,
    readonly warn: (message: string) => void,
  ) {
    this.#journal = new Journal(path)
  }

  get bookmark(): Bookmark {
    return (this.#bookmark ??= { bytes: 0, fingerprint: '', index: {} })
  }

  /** False if the journal has been deleted, cut or replaced since the bookmark was made. */
  resumeFrom(bookmark: Bookmark): boolean {
    const fits = this.#guarded(false, () => this.#fits(bookmark))
    if (fits) this.#bookmark = bookmark
    return fits
  }

  copiesOf(id: string): NostrEvent[] {
    return this.find(id).filter((event) => event.id === id)
  }

  find(key: string): NostrEvent[] {
    return this.#guarded([], () => eventsIn(placesOf(this.bookmark.index, key).map((place) => this.#journal.at(place))))
  }

  all(): NostrEvent[] {
    return this.#guarded([], () => eventsIn(this.#journal.linesFrom(0).map(({ raw }) => raw)))
  }

  append(events: NostrEvent[]): void {
    if (events.length > 0) this.#guarded(undefined, () => this.#journal.append(events))
  }

  /** Reads what any process has appended since the bookmark. `take` gives the keys to find each event by. */
  readNew(take: (event: NostrEvent) => string[]): void {
    this.#guarded(undefined, () => {
      const { bookmark } = this
      if (!this.#fits(bookmark)) throw new Error('it was deleted or replaced while in use')
      for (const { place, raw } of this.#journal.linesFrom(bookmark.bytes)) {
        const [event] = eventsIn([raw])
        const keys = event && this.copiesOf(event.id).length === 0 ? take(event) : []
        if (event && keys.length > 0)
          for (const key of new Set([event.id, ...keys])) addToIndex(bookmark.index, key, place)
        bookmark.bytes = place[0] + place[1]
      }
      bookmark.fingerprint = this.#journal.fingerprint(bookmark.bytes)
    })
  }

  #fits({ bytes, fingerprint }: Bookmark): boolean {
    return bytes === 0 || this.#journal.fingerprint(bytes) === fingerprint
  }

  #guarded<T>(otherwise: T, work: () => T): T {
    try {
      return work()
    } catch (error) {
      if (this.isIntact)
        this.warn(
          `The journal cannot be used (${messageOf(error)}), so an answer deleted from the relay would go unnoticed. ` +
            'Set COUNTERSIGN_STATE_DIR to a folder that can be written.',
        )
      this.isIntact = false
      return otherwise
    }
  }
}
