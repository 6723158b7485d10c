import { DRAFT_KINDS, readEnvelope } from '../../protocol/drafts/envelope'
import { purposeOf } from '../../protocol/control/app-data'
import { parseJson } from '../../protocol/base/json'
import { parseEvent, type NostrEvent } from '../../protocol/events/event'
import { verifyEvent } from '../../protocol/events/signatures'
import {
  ARCHIVE_KIND,
  ARCHIVE_VERSION,
  isSealed,
  LINE_LIMIT_BYTES,
  readChainRecord,
  versionOf,
  type ChainRecord,
} from '../../protocol/archive/format'

/** `line` counts from 1. `owner` is whose history the event says that it belongs to, where it says so. */
export type EventLine = {
  is: 'event'
  line: number
  id: string
  kind: number
  at: number
  owner?: string
  agent?: string
}
export type RecordLine = { is: 'record'; line: number; id: string; at: number; owner: string; record: ChainRecord }
export type DamagedLine = { is: 'damaged'; line: number; id?: string; cause: string; isRecord?: boolean }
export type NewerLine = { is: 'newer'; line: number; version: number }
export type CheckedLine = EventLine | RecordLine | DamagedLine | NewerLine
/** Its lines are numbered from the start of the block, and blank ones are left out. */
export type CheckedBlock = { lines: CheckedLine[]; lineEnds: number; bytes: number }

/** How much to read at a time: about a hundred events, so that handing a block to a thread costs next to nothing. */
export const BLOCK_BYTES = 256 * 1024

const NEWLINE = 0x0a
const EVENT_FIELDS = 7
/** Far more than the tags of any event hold. Parsed, a value takes some fifty times the space that it may take as text. */
const MOST_VALUES = 50_000
const decoder = new TextDecoder()

export class LineTooLong extends Error {}

/** Regroups a stream into blocks of whole lines, without decoding it. */
export async function* wholeLines(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let held: Uint8Array[] = []
  let heldBytes = 0
  for await (const chunk of chunks) {
    const end = chunk.lastIndexOf(NEWLINE) + 1
    if (end > 0) {
      yield Buffer.concat([...held, chunk.subarray(0, end)])
      ;[held, heldBytes] = [[], 0]
    }
    held.push(chunk.subarray(end))
    heldBytes += chunk.length - end
    if (heldBytes > LINE_LIMIT_BYTES) throw new LineTooLong()
  }
  if (heldBytes > 0) yield Buffer.concat(held)
}

export const textLines = (block: Uint8Array): string[] => decoder.decode(block).split('\n')

function describe(event: NostrEvent, line: number): CheckedLine {
  const { id, kind, pubkey, created_at: at } = event
  if (DRAFT_KINDS.includes(kind)) {
    const envelope = readEnvelope(event)
    if (!envelope.ok) return { is: 'damaged', line, id, cause: envelope.error }
    return { is: 'event', line, id, kind, at, owner: envelope.value.owner, agent: envelope.value.agent }
  }
  const purpose = purposeOf(event)
  if (purpose === 'note' || purpose === 'revocation') return { is: 'event', line, id, kind, at, owner: pubkey }
  if (kind !== ARCHIVE_KIND) return { is: 'event', line, id, kind, at }
  if (isSealed(event)) return { is: 'event', line, id, kind, at, owner: pubkey }
  const record = readChainRecord(event)
  if (record.ok) return { is: 'record', line, id, at, owner: pubkey, record: record.value }
  const version = versionOf(event)
  return version > ARCHIVE_VERSION ? { is: 'newer', line, version } : { is: 'damaged', line, cause: record.error }
}

/** Counts commas and opening brackets outside strings, which is cheap, so that such a line is never parsed. */
function hasTooManyValues(json: string): boolean {
  if (json.length <= MOST_VALUES) return false
  let isInString = false
  for (let index = 0, values = 0; index < json.length; index++) {
    const character = json[index]
    if (character === '"') isInString = !isInString
    else if (isInString) index += Number(character === '\\')
    else if ((character === ',' || character === '[' || character === '{') && ++values > MOST_VALUES) return true
  }
  return false
}

function checkLine(text: string, line: number): CheckedLine {
  if (!text.startsWith('{')) return { is: 'damaged', line, cause: 'the line is not JSON for an event' }
  if (hasTooManyValues(text)) return { is: 'damaged', line, cause: 'the line holds more values than any event' }
  const json = parseJson(text)
  if (json === undefined) return { is: 'damaged', line, cause: 'the line is not JSON' }
  const parsed = parseEvent(json)
  if (!parsed.ok) return { is: 'damaged', line, cause: parsed.error }
  const event = parsed.value
  const damaged = (cause: string): DamagedLine => ({
    is: 'damaged',
    line,
    id: event.id,
    cause,
    isRecord: event.kind === ARCHIVE_KIND,
  })
  if (Object.keys(json as object).length > EVENT_FIELDS) return damaged('a field was added that no signature covers')
  const verified = verifyEvent(event)
  return verified.ok ? describe(event, line) : damaged(verified.error)
}

/** All that can be told of each line on its own. This is the costly step, so it runs on worker threads. */
export function checkBlock(block: Uint8Array): CheckedBlock {
  const texts = textLines(block).map((text) => text.trim())
  const lines = texts.flatMap((text, i) => (text === '' ? [] : checkLine(text, i + 1)))
  return { lines, lineEnds: texts.length - 1, bytes: block.length }
}
