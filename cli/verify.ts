import { open } from 'node:fs/promises'
import { join } from 'node:path'
import { fileProblem } from '../shared/node/archive/file-problem'
import { ARCHIVE_KIND } from '../shared/protocol/archive/format'
import { BLOCK_BYTES, type CheckedBlock } from '../shared/node/archive/lines'
import { verifyArchive, type Summary } from '../shared/node/archive/verify'
import { APP_DATA_KIND } from '../shared/protocol/control/app-data'
import { DRAFT_KIND, RESOLUTION_KIND } from '../shared/protocol/drafts/envelope'
import { DELETION_KIND, PROFILE_KIND } from '../shared/protocol/events/event'
import { npubOf } from '../shared/protocol/events/keys'
import { speedUpSignatures } from '../shared/node/threads/signature-speed'
import { counted, grouped } from '../shared/protocol/base/text'
import { WorkerPool } from '../shared/node/threads/worker-pool'

const KIND_NAMES = new Map([
  [DRAFT_KIND, 'draft'],
  [RESOLUTION_KIND, 'resolution'],
  [DELETION_KIND, 'deletion'],
  [PROFILE_KIND, 'profile'],
  [APP_DATA_KIND, 'note'],
  [ARCHIVE_KIND, 'sealed record'],
])

const utc = (seconds: number): string => `${new Date(seconds * 1000).toISOString().slice(0, 19).replace('T', ' ')} UTC`

function describe({ owner, exportedAt, fingerprint, events, byKind, agents, period, faults }: Summary): string {
  const kinds = [...KIND_NAMES].flatMap(([kind, name]) => (byKind.has(kind) ? counted(byKind.get(kind)!, name) : []))
  const facts = {
    Owner: owner && `${npubOf(owner)}\n${' '.repeat(13)}${owner}`,
    Exported: exportedAt !== null && utc(exportedAt),
    Events: owner && grouped(events) + (kinds.length > 0 ? ` (${kinds.join(', ')})` : ''),
    Agents: owner && grouped(agents.size),
    Period: owner && period && `${utc(period.from)} to ${utc(period.to)}`,
    Fingerprint: faults === 0 && fingerprint,
  }
  const verdict =
    faults === 0
      ? 'Intact: every signature is valid, and no line was added, removed or altered since this owner signed it.'
      : `NOT INTACT: ${counted(faults, 'fault')}.`
  return [...Object.entries(facts).flatMap(([name, fact]) => (fact ? name.padEnd(13) + fact : [])), verdict].join('\n')
}

/** On standard error: one line that rewrites itself in a terminal, and a line every few seconds in a log. */
function progressMeter(totalBytes: number): { show(bytes: number, summary: Summary): void; clear(): void } {
  const { stderr } = process
  const everyMs = stderr.isTTY ? 100 : 3000
  let shownAt = performance.now()
  const clear = (): void => void (stderr.isTTY && stderr.write('\r\x1b[K'))
  function show(bytes: number, { events }: Summary): void {
    if (performance.now() - shownAt < everyMs) return
    shownAt = performance.now()
    const share = totalBytes > 0 ? ` (${Math.floor((100 * bytes) / totalBytes)}%)` : ''
    clear()
    stderr.write(`Checked ${counted(events, 'event')}${share}${stderr.isTTY ? '' : '\n'}`)
  }
  return { show, clear }
}

/** Prints each fault and a summary. The exit code is 0 for an intact archive, and 1 for anything else. */
export async function runVerify(file: string): Promise<number> {
  speedUpSignatures()
  const pool = new WorkerPool<Uint8Array, CheckedBlock>(join(__dirname, 'archive-worker.cjs'))
  try {
    const handle = await open(file)
    const meter = progressMeter((await handle.stat()).size)
    const summary = await verifyArchive(handle.createReadStream({ highWaterMark: BLOCK_BYTES }), pool, {
      onProgress: meter.show,
      onFault({ line, cause }) {
        meter.clear()
        console.log(`line ${line}: ${cause}`)
      },
    })
    meter.clear()
    console.log(describe(summary))
    return summary.faults === 0 ? 0 : 1
  } catch (error) {
    console.error(`Cannot check ${file}: ${fileProblem(error)}.`)
    return 1
  } finally {
    pool.release()
  }
}
