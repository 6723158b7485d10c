import assert from 'node:assert/strict'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { archiveText } from '../../../shared/protocol/archive/write'
import { signerOf } from '../../../shared/protocol/events/signer'
import { scratchFolder } from '../../../test/support/desktop.js'
import type { Bench } from '../bench'
import type { Fleet } from '../fleet'
import { COMMAND, run, runPeer } from '../processes'
import { duration, timed, times } from '../report'

export async function archiveOf(fleet: Fleet): Promise<{ file: string; events: number }> {
  const file = join(scratchFolder(), 'archive.jsonl')
  const events = fleet.events()
  await writeFile(file, archiveText(events, signerOf(fleet.owner)))
  return { file, events: events.length }
}

const verifyTime = (file: string): Promise<number> => timed(() => run(process.execPath, [COMMAND, 'verify', file]))

export async function verify({ report, small, year }: Bench): Promise<void> {
  const { file, events } = await archiveOf(await year())
  const peer = await runPeer('verify', file)
  assert.ok(peer.count > events, 'the peer found invalid lines')
  const ms = await verifyTime(file)
  const measured = `${times(peer.ms / ms)} (${duration(ms)} against ${duration(peer.ms)})`
  report.target('`countersign verify`', measured, "at least 2x nostr-tools' WebAssembly check", peer.ms / ms >= 2)

  const few = await small()
  report.timing('`countersign verify`', few.label, await verifyTime((await archiveOf(few)).file))
}
