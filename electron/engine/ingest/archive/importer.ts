import { setImmediate } from 'node:timers/promises'
import { textLines } from '../../../../shared/node/archive/lines'
import { ARCHIVE_KIND, isSealed, unsealEvent } from '../../../../shared/protocol/archive/format'
import { fail, ok, type Result } from '../../../../shared/protocol/base/result'
import { counted } from '../../../../shared/protocol/base/text'
import { DELETION_KIND, type NostrEvent } from '../../../../shared/protocol/events/event'
import { shortNpub } from '../../../../shared/protocol/events/keys'
import type { Signer } from '../../../../shared/protocol/events/signer'
import type { Store } from '../../store/store'
import type { Intake } from '../intake'
import { checkFile, type ArchiveThreads } from './check-file'

export type ImportProgress = { step: 'checking' | 'restoring'; done: number; total: number }
/** `count` is how many events the archive holds, and `added` how many of those were new here. */
export type ImportCounts = { count: number; added: number }

type Parts = {
  store: Pick<Store, 'imports' | 'history' | 'writeReplaceable'>
  signer: Pick<Signer, 'pubkey' | 'keyWith'>
  intake: Pick<Intake, 'add' | 'room' | 'stored' | 'hold'>
  threads: ArchiveThreads
  /** Aborts when the console closes. */
  signal: AbortSignal
}
type OnProgress = (progress: ImportProgress) => void

/** About 5 MB. The intake stores all that it has whenever it gets a turn, and small commits cost more in all. */
const BLOCKS_PER_TURN = 20

const eventsIn = (block: Uint8Array): NostrEvent[] =>
  textLines(block)
    .map((line) => line.trim())
    .filter((line) => line !== '')
    .map((line) => JSON.parse(line) as NostrEvent)
    .filter((event) => event.kind !== ARCHIVE_KIND || isSealed(event))

/**
 * Imports an archive whole or not at all. No event is stored until the whole file is found intact; from then on the
 * import works from a copy in the store, so one that is interrupted can be finished.
 */
export class Importer {
  readonly #parts: Parts

  constructor(parts: Parts) {
    this.#parts = parts
  }

  /** `cancel` has an effect only while the file is being checked. */
  async import(path: string, cancel: AbortSignal, onProgress: OnProgress): Promise<Result<ImportCounts>> {
    const { store, signer, threads, signal } = this.#parts
    await this.finishInterrupted(onProgress)
    try {
      const { summary, faults } = await checkFile(path, {
        threads,
        signal: cancel,
        onBlock: (number, lines) => store.writeReplaceable(() => store.imports.addBlock(number, lines)),
        onProgress: (done, total) => onProgress({ step: 'checking', done, total }),
      })
      if (summary.owner && summary.owner !== signer.pubkey)
        return fail(
          `This archive belongs to another owner, ${shortNpub(summary.owner)}, and only their key can read it. Yours is ${shortNpub(signer.pubkey)}. Nothing was changed.`,
        )
      if (faults.length > 0) return fail(['Nothing was changed.', ...faults].join('\n'))
      store.imports.begin()
    } finally {
      if (!signal.aborted && store.imports.begunBlocks === undefined) store.imports.clear()
    }
    return this.#restore(onProgress)
  }

  get wasInterrupted(): boolean {
    return this.#parts.store.imports.hasBlocks
  }

  /** Finishes an import that had begun, and drops the copy of one that was still being checked. */
  async finishInterrupted(onProgress: OnProgress): Promise<void> {
    const { imports } = this.#parts.store
    if (imports.begunBlocks === undefined) imports.clear()
    else await this.#restore(onProgress)
  }

  /** The intake makes every check that it makes of a relay's events, but for the signature. */
  async #restore(onProgress: OnProgress): Promise<Result<ImportCounts>> {
    const { store, signer, intake, signal } = this.#parts
    const total = store.imports.begunBlocks ?? 0
    const storedBefore = store.history.eventCount
    const deletions: NostrEvent[] = []
    const source = { url: null, vouches: false, isSignatureChecked: true }
    let [count, unreadable] = [0, 0]
    const release = intake.hold(source)
    try {
      for (let done = 0; done < total; done++) {
        onProgress({ step: 'restoring', done, total })
        for (const event of eventsIn(store.imports.block(done)!)) {
          const inner = isSealed(event) ? unsealEvent(event, signer) : ok(event)
          count++
          if (!inner.ok) unreadable++
          else if (inner.value.kind === DELETION_KIND) deletions.push(inner.value)
          else intake.add(inner.value, source)
        }
        if ((done + 1) % BLOCKS_PER_TURN !== 0) continue
        await intake.room(source, signal)
        await setImmediate(undefined, { signal })
      }
    } finally {
      release()
    }
    onProgress({ step: 'restoring', done: 0, total: 0 })
    // An unverified sender's deletion is kept only if its draft is stored already.
    await intake.stored(source, signal)
    for (const deletion of deletions) intake.add(deletion, source)
    await intake.stored(source, signal)
    store.imports.clear()
    if (unreadable > 0)
      return fail(`${counted(unreadable, 'sealed event')} could not be decrypted. All the others were imported.`)
    // Relays can deliver meanwhile, and that is no credit to the archive.
    return ok({ count, added: Math.min(count, store.history.eventCount - storedBefore) })
  }
}
