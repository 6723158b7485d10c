import { appendFileSync, closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { dirname } from 'node:path'
import { parseJson } from '../../shared/protocol/base/json'
import type { NostrEvent } from '../../shared/protocol/events/event'
import { sha256Hex } from '../../shared/protocol/events/signatures'
import { hasCode, makePrivateFolder, PRIVATE_FILE } from './disk'

/** Where a line is, in bytes. */
export type Place = [start: number, length: number]
export type Line = { place: Place; raw: unknown }

const LINE_BREAK = 0x0a
/** Enough to take in the last event's signature, which no other journal has at that place. */
const FINGERPRINT_BYTES = 512

/**
 * An agent's own copy of its drafts and their answers, as signed ciphertext, one event to a line. With it, a relay
 * that loses or deletes an acceptance cannot roll the settings back. Several processes may append at once.
 */
export class Journal {
  constructor(readonly path: string) {}

  append(events: NostrEvent[]): void {
    makePrivateFolder(dirname(this.path))
    // Each line begins with its line break, so that one torn by a crash cannot spoil the next.
    appendFileSync(this.path, events.map((event) => `\n${JSON.stringify(event)}`).join(''), { mode: PRIVATE_FILE })
  }

  /** The lines from a byte on, unchecked. A torn line is skipped, and if it is the last it may still be being written. */
  linesFrom(start: number): Line[] {
    const bytes = this.#bytes(start, Infinity)
    const lines: Line[] = []
    for (let from = 0; from < bytes.length;) {
      const next = bytes.indexOf(LINE_BREAK, from)
      const to = next < 0 ? bytes.length : next
      const raw = to > from ? parseJson(bytes.toString('utf8', from, to)) : undefined
      if (raw !== undefined) lines.push({ place: [start + from, to - from], raw })
      from = to + 1
    }
    return lines
  }

  at([start, length]: Place): unknown {
    return parseJson(this.#bytes(start, length).toString())
  }

  /** Tells whether the journal up to a byte is still the one that was read before, without reading all of it. */
  fingerprint(end: number): string {
    const length = Math.min(end, FINGERPRINT_BYTES)
    return sha256Hex(this.#bytes(end - length, length))
  }

  #bytes(start: number, most: number): Buffer {
    let handle: number
    try {
      handle = openSync(this.path, 'r')
    } catch (error) {
      if (hasCode(error, 'ENOENT')) return Buffer.alloc(0)
      throw error
    }
    try {
      const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(most, fstatSync(handle).size - start)))
      return bytes.subarray(0, readSync(handle, bytes, 0, bytes.length, start))
    } finally {
      closeSync(handle)
    }
  }
}
