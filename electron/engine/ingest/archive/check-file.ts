import { open } from 'node:fs/promises'
import { BLOCK_BYTES, type CheckedBlock } from '../../../../shared/node/archive/lines'
import { verifyArchive, type Fault, type Summary } from '../../../../shared/node/archive/verify'
import type { JobRunner } from '../../../../shared/node/threads/worker-pool'
import { counted, grouped } from '../../../../shared/protocol/base/text'

export type ArchiveThreads = JobRunner<Uint8Array, CheckedBlock>

type Check = {
  threads: ArchiveThreads
  signal: AbortSignal
  /** Gets each block that holds nothing but validly signed events. Blocks are numbered from 0, and come in any order. */
  onBlock?(number: number, lines: Uint8Array): void
  onProgress(doneBytes: number, totalBytes: number): void
}

const FAULTS_NAMED = 3

function sentencesFor(faults: Fault[], count: number): string[] {
  const named = faults.map(({ line, cause }) => `Line ${grouped(line)}: ${cause}.`)
  const rest = count - faults.length
  return rest > 0 ? [...named, `“countersign verify” names ${counted(rest, 'more fault')}.`] : named
}

/** Reads an archive once. It is intact when there are no `faults`, which are sentences for the owner. */
export async function checkFile(
  path: string,
  { threads, signal, onBlock, onProgress }: Check,
): Promise<{ summary: Summary; faults: string[] }> {
  const file = await open(path)
  const faults: Fault[] = []
  let blocks = 0
  let isOver = false
  async function run(lines: Uint8Array): Promise<CheckedBlock> {
    const number = blocks++
    const checked = await threads.run(lines)
    // A file picked by mistake could hold a key or a prompt, and must not be copied anywhere.
    if (!isOver && checked.lines.every((line) => line.is !== 'damaged')) onBlock?.(number, lines)
    return checked
  }
  try {
    const { size } = await file.stat()
    const summary = await verifyArchive(
      file.createReadStream({ highWaterMark: BLOCK_BYTES, signal, autoClose: false }),
      { capacity: threads.capacity, run },
      {
        onFault: (fault) => faults.length < FAULTS_NAMED && faults.push(fault),
        onProgress: (done) => onProgress(done, size),
      },
    )
    signal.throwIfAborted()
    return { summary, faults: sentencesFor(faults, summary.faults) }
  } finally {
    isOver = true
    threads.release()
    await file.close()
  }
}
