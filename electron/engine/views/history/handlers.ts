import { once } from 'node:events'
import type { Handlers } from '../../../../shared/api/calls'
import type { HistoryTopics } from '../../../../shared/api/history'
import { archiveText } from '../../../../shared/protocol/archive/write'
import { fail, ok } from '../../../../shared/protocol/base/result'
import { pause } from '../../../../shared/protocol/base/time'
import type { Signer } from '../../../../shared/protocol/events/signer'
import type { Roster } from '../../../../shared/review/agents/roster'
import { checkFile, type ArchiveThreads } from '../../ingest/archive/check-file'
import { Importer } from '../../ingest/archive/importer'
import type { Ingest } from '../../ingest/ingest'
import { HistoryReader } from '../../model/history/reader'
import { senderOf } from '../../model/situation'
import type { Store } from '../../store/store'
import { archivedEvents } from './archived-events'
import type { HistoryEngineCalls } from './contract'
import { reportText } from './report'
import { Transfers, type OnProgress } from './transfers'
import { writeWhole } from './write-file'

type Parts = {
  store: Store
  signer: Signer
  roster(): Roster
  ingest: Pick<Ingest, 'intake' | 'settled'>
  archiveThreads: ArchiveThreads
  /** Aborts just before the store closes. */
  signal: AbortSignal
  publish(topic: 'historyTransfer', progress: HistoryTopics['historyTransfer']): void
  /** For an error outside any call. */
  onFailure(error: unknown): void
}

const KEEP_DECRYPTED_MS = 5 * 60_000
/**
 * How long a search waits for drafts that are still being decrypted, before it answers with those it has. The window
 * then asks again, so a long history waits longer, to spend its time on decrypting and not on searching.
 */
const patienceMs = (decrypted: number): number => 80 + decrypted / 100

function* withProgress<Item, Value>(
  items: Item[],
  read: (item: Item) => Value,
  onProgress: OnProgress,
): Generator<Value> {
  for (const [done, item] of items.entries()) {
    onProgress({ step: 'writing', done, total: items.length })
    yield read(item)
  }
}

/** Gives the reader, which is made when it is first needed and dropped after a while without use. */
function readerOnDemand({ store, signer, roster, signal }: Parts): () => HistoryReader {
  let reader: HistoryReader | undefined
  let dropping: ReturnType<typeof setTimeout> | undefined
  signal.addEventListener('abort', () => clearTimeout(dropping))
  store.changes.listen(({ drafts, records }) => {
    reader?.forgetDrafts(drafts)
    if (records) reader?.forgetRecords()
  })
  return () => {
    clearTimeout(dropping)
    dropping = setTimeout(() => (reader = undefined), KEEP_DECRYPTED_MS)
    return (reader ??= new HistoryReader({
      store,
      owner: signer.pubkey,
      roster,
      signal,
      senderOf: (pubkey) => senderOf(store, roster(), pubkey),
    }))
  }
}

export function historyHandlers(parts: Parts): Handlers<HistoryEngineCalls> {
  const { store, signer, ingest, archiveThreads: threads, signal } = parts
  const reader = readerOnDemand(parts)
  const transfers = new Transfers(signal, (progress) => parts.publish('historyTransfer', progress))
  const importer = new Importer({ store, signer, intake: ingest.intake, threads, signal })
  if (importer.wasInterrupted)
    transfers.run(async (_, onProgress) => ok(await importer.finishInterrupted(onProgress))).catch(parts.onFailure)

  async function untilChecked(cancel: AbortSignal, onProgress: OnProgress): Promise<void> {
    onProgress({ step: 'waiting', done: 0, total: 0 })
    await ingest.settled(cancel)
  }

  return {
    async searchHistory({ filter, offset, limit }) {
      const { catalog } = reader()
      await Promise.race([catalog.read(), pause(patienceMs(catalog.size))])
      signal.throwIfAborted()
      return catalog.page(filter, offset, limit)
    },
    historyEntry: ({ id }) => reader().entry(id),
    historyAgents: () => reader().agents(),
    agentVersions: ({ agent }) => reader().versions(agent),
    agentValues: ({ agent, version, key }) => reader().values(agent, version, key),
    versionWords: ({ agent, version, key }) => reader().words(agent, version, key),
    agentBlame: ({ agent, version, key }) => reader().blame(agent, version, key),

    writeArchive: ({ path }) =>
      transfers.onFile(path, 'written', async (cancel, onProgress) => {
        await untilChecked(cancel, onProgress)
        const events = archivedEvents(store, signer)
        await writeWhole(
          path,
          archiveText(
            withProgress(events, (read) => read(), onProgress),
            signer,
          ),
          cancel,
        )
        return ok({ count: events.length })
      }),
    writeReport: ({ path, filter }) =>
      transfers.onFile(path, 'written', async (cancel, onProgress) => {
        await untilChecked(cancel, onProgress)
        const history = reader()
        await Promise.race([history.catalog.read(), once(cancel, 'abort')])
        const cases = history.catalog.matching(filter)
        await writeWhole(path, reportText(withProgress(cases, (each) => history.entryOf(each), onProgress)), cancel)
        return ok({ count: cases.length })
      }),
    restoreArchive: ({ path }) =>
      transfers.onFile(path, 'read', (cancel, onProgress) => importer.import(path, cancel, onProgress)),
    checkArchive: ({ path }) =>
      transfers.onFile(path, 'read', async (cancel, onProgress) => {
        const { summary, faults } = await checkFile(path, {
          threads,
          signal: cancel,
          onProgress: (done, total) => onProgress({ step: 'checking', done, total }),
        })
        const { owner, fingerprint, events: count } = summary
        if (faults.length > 0 || !owner || !fingerprint) return fail(faults.join('\n'))
        return ok({ count, owner, isOwn: owner === signer.pubkey, fingerprint })
      }),
    cancelTransfer: () => transfers.cancel(),
  }
}
