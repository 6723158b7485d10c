import { pause } from '../../../../shared/protocol/base/time'
import type { Feature } from '../../context'
import type { HistoryEngineCalls } from './contract'
import { HistoryReader } from './reader'
import { Transfers } from './transfers'

const KEEP_DECRYPTED_MS = 5 * 60_000
/** How long a search waits for drafts that are still being decrypted, before it answers with those it has.
 * The window then asks again, so a long history waits longer, to spend its time on decrypting and not on searching. */
const PATIENCE_MS = 80

/** Does nothing until it is first asked. */
export const startHistory: Feature<HistoryEngineCalls> = (context) => {
  const transfers = new Transfers(context)
  let reader: HistoryReader | undefined
  let forgetting: ReturnType<typeof setTimeout> | undefined
  context.signal.addEventListener('abort', () => clearTimeout(forgetting))

  function current(): HistoryReader {
    clearTimeout(forgetting)
    forgetting = setTimeout(() => (reader = undefined), KEEP_DECRYPTED_MS)
    reader ??= new HistoryReader(context)
    reader.catchUp()
    return reader
  }

  return {
    async searchHistory({ filter, offset, limit }) {
      const { catalog } = current()
      await Promise.race([catalog.read(), pause(PATIENCE_MS + catalog.size / 100)])
      context.signal.throwIfAborted()
      return catalog.page(filter, offset, limit)
    },
    historyEntry: ({ id }) => current().entry(id),
    historyAgents: () => current().agents(),
    agentVersions: ({ agent }) => current().versions(agent),
    agentValues: ({ agent, version }) => current().values(agent, version),
    agentBlame: ({ agent, version }) => current().blame(agent, version),
    writeArchive: ({ path }) => transfers.writeArchive(path),
    writeReport: ({ path, filter }) => transfers.writeReport(path, filter, current),
    restoreArchive: ({ path }) => transfers.restoreArchive(path),
    cancelTransfer: () => transfers.cancel(),
  }
}
