import { open, type FileHandle } from 'node:fs/promises'
import { basename } from 'node:path'
import { ARCHIVE_KIND, isSealed, unsealEvent } from '../../../../shared/protocol/archive/format'
import { BLOCK_BYTES, textLines, wholeLines } from '../../../../shared/node/archive/lines'
import { verifyArchive, type Fault } from '../../../../shared/node/archive/verify'
import { conversationKey } from '../../../../shared/protocol/drafts/sealing'
import type { HistoryTopics, Imported } from '../../../../shared/api/history'
import { DELETION_KIND, type NostrEvent } from '../../../../shared/protocol/events/event'
import { shortNpub } from '../../../../shared/protocol/events/keys'
import { sha256Hex } from '../../../../shared/protocol/events/signatures'
import { fail, ok, type Result } from '../../../../shared/protocol/base/result'
import { counted, grouped } from '../../../../shared/protocol/base/text'
import type { EngineContext } from '../../context'

export type Report = (progress: NonNullable<HistoryTopics['historyTransfer']>) => void
type Reading = { file: FileHandle; size: number; context: EngineContext; report: Report }

const FAULTS_NAMED = 3
const ARCHIVE = { url: null, vouches: false }

async function* chunksOf(file: FileHandle, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  for (let position = 0; ;) {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(BLOCK_BYTES), position })
    signal.throwIfAborted()
    if (bytesRead === 0) return
    position += bytesRead
    yield buffer.subarray(0, bytesRead)
  }
}

/** Gives the hash of each block, which holds the second reading to what the first one checked. */
async function check({ file, size, context, report }: Reading, signal: AbortSignal): Promise<Result<string[]>> {
  const hashes: string[] = []
  const faults: Fault[] = []
  const threads = context.archiveThreads
  function run(block: Uint8Array): ReturnType<typeof threads.run> {
    hashes.push(sha256Hex(block))
    return threads.run(block)
  }
  const summary = await verifyArchive(
    chunksOf(file, signal),
    { capacity: threads.capacity, run },
    {
      onFault: (fault) => faults.length < FAULTS_NAMED && faults.push(fault),
      onProgress: (done) => report({ step: 'checking', done, total: size }),
    },
  ).finally(() => threads.release())
  const { pubkey } = context.store.owner
  if (summary.owner && summary.owner !== pubkey)
    return fail(
      `This archive belongs to another owner, ${shortNpub(summary.owner)}, and only their key can read it. Yours is ${shortNpub(pubkey)}. Nothing was changed.`,
    )
  if (summary.faults === 0) return ok(hashes)
  const named = faults.map(({ line, cause }) => `Line ${grouped(line)}: ${cause}.`)
  const rest = summary.faults - faults.length
  if (rest > 0) named.push(`“countersign verify” names ${counted(rest, 'more fault')}.`)
  return fail(['Nothing was changed.', ...named].join('\n'))
}

/** Everything goes through the intake, which checks it as it would an event from a relay. */
async function restore({ file, size, context, report }: Reading, hashes: string[]): Promise<Result<number>> {
  const { store, intake, signal } = context
  const key = conversationKey(store.owner, store.owner.pubkey)
  let [count, done, blocks] = [0, 0, 0]
  let isPastDrafts = false
  // A block can end between a resolution and its draft, which would then be taken for pending and be hurried.
  const release = intake.hold()
  for await (const block of wholeLines(chunksOf(file, signal))) {
    if (sha256Hex(block) !== hashes[blocks]) break
    blocks++
    for (const line of textLines(block).map((text) => text.trim())) {
      const event = line === '' ? undefined : (JSON.parse(line) as NostrEvent)
      if (!event || (event.kind === ARCHIVE_KIND && !isSealed(event))) continue
      const inner = isSealed(event) ? unsealEvent(event, key) : ok(event)
      if (!inner.ok) return fail(`Only a part of the archive was restored: ${inner.error}.`)
      // A stranger's deletion is kept only if its draft is stored already.
      if (event.kind === DELETION_KIND && !isPastDrafts) {
        release()
        await intake.idle()
        isPastDrafts = true
      }
      intake.add(inner.value, ARCHIVE)
      count++
    }
    report({ step: 'restoring', done: (done += block.length), total: size })
    await intake.room()
  }
  release()
  report({ step: 'restoring', done: 0, total: 0 })
  await intake.idle()
  return blocks === hashes.length
    ? ok(count)
    : fail('The file changed while it was being read, so only its first part was restored. Import it again.')
}

/** Nothing is stored until the whole file has been found intact, and to be this owner's. */
export async function importArchive(
  path: string,
  context: EngineContext,
  signal: AbortSignal,
  report: Report,
): Promise<Result<Imported>> {
  const stored = (): number =>
    context.store.db.get<{ count: number }>(
      'SELECT (SELECT count(*) FROM events) + (SELECT count(*) FROM records) AS count',
    )!.count
  const file = await open(path)
  try {
    const reading = { file, size: (await file.stat()).size, context, report }
    const hashes = await check(reading, signal)
    if (!hashes.ok) return hashes
    const before = stored()
    const count = await restore(reading, hashes.value)
    // Relays can deliver meanwhile, and that is no credit to the archive.
    return count.ok
      ? ok({ fileName: basename(path), count: count.value, added: Math.min(count.value, stored() - before) })
      : count
  } finally {
    await file.close()
  }
}
