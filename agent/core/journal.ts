import { appendFileSync, mkdirSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { isRecord, parseJson } from '../../shared/protocol/base/json'
import type { NostrEvent } from '../../shared/protocol/events/event'
import { messageOf } from '../../shared/protocol/base/result'

export const defaultStateDir = (): string =>
  process.env.COUNTERSIGN_STATE_DIR ||
  join(process.env.XDG_STATE_HOME || join(homedir(), '.local/state'), 'countersign')

/**
 * An agent's own copy of its drafts and their answers, as signed ciphertext, one event to a line. With it, a relay
 * that loses or deletes an acceptance cannot roll the configuration back. Several processes may append at once.
 */
export class Journal {
  readonly #file: string
  readonly #kept = new Set<unknown>()

  constructor(
    readonly folder: string,
    agent: string,
    readonly warn: (message: string) => void,
  ) {
    // The format's version is in the name, so that no release misreads or overwrites another's file.
    this.#file = join(folder, `${agent}.v1.jsonl`)
  }

  /** Unchecked, like anything from a relay. A line torn by a crash is skipped. */
  read(): unknown[] {
    try {
      const events = readFileSync(this.#file, 'utf8').split('\n').filter(Boolean).map(parseJson).filter(isRecord)
      for (const { sig } of events) this.#kept.add(sig)
      return events
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') this.#failed(error)
      return []
    }
  }

  keep(events: NostrEvent[]): void {
    const fresh = events.filter(({ sig }) => !this.#kept.has(sig))
    if (fresh.length === 0) return
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 })
      // Each line begins with its line break, so that a torn one cannot spoil the next.
      appendFileSync(this.#file, fresh.map((event) => `\n${JSON.stringify(event)}`).join(''), { mode: 0o600 })
      for (const { sig } of fresh) this.#kept.add(sig)
    } catch (error) {
      this.#failed(error)
    }
  }

  #failed(error: unknown): void {
    this.warn(
      `The journal cannot be used (${messageOf(error)}), so an answer deleted from the relay would go unnoticed. ` +
        'Set COUNTERSIGN_STATE_DIR to a folder that can be written.',
    )
  }
}
