import { join } from 'node:path'
import { REPORT_LIMITS, reportOn, type AgentReport } from '../../shared/protocol/control/report'
import { FIELDS, type FieldValues } from '../../shared/protocol/drafts/fields'
import { hashOf, noSettings, settingOf, type Settings as Folded } from '../../shared/protocol/settings/fold'
import { EncryptedCache } from '../state/encrypted-cache'
import type { Credentials } from './credentials'
import type { Draft } from './types'

/** The last report to a relay. `hash` is that of its content, and `hasArrived` is false if it failed. */
export type SentReport = { hash: string; at: number; hasArrived: boolean }

type Facts = {
  /** What the agent has been handed, as it is reported. The journal may know more. */
  report: AgentReport
  /** The hash of each field's value as the agent last saw it, which is what its next draft is based on. */
  seen: FieldValues
  sentTo: Record<string, SentReport>
  /** Relays that refuse this key as revoked. Only the owner's own word, which the journal holds, is final. */
  revokedBy: string[]
}

/** What the agent has read and reported. All its processes share this, so that they do not contradict each other. */
export class Activity {
  readonly #file?: EncryptedCache<Facts>
  #facts: Facts = { report: reportOn(noSettings()), seen: {}, sentTo: {}, revokedBy: [] }
  #isFileBehind = false

  constructor(
    readonly credentials: Credentials,
    stateDir?: string,
  ) {
    const { identity, owner } = credentials
    if (!stateDir || !owner) return
    const path = join(stateDir, `${identity.pubkey}.v1.activity`)
    this.#file = new EncryptedCache(path, identity.secretKey, `activity ${owner}`)
  }

  get facts(): Facts {
    if (!this.#isFileBehind) this.#facts = this.#file?.read() ?? this.#facts
    return this.#facts
  }

  update(change: (facts: Facts) => void): void {
    const { facts } = this
    const before = JSON.stringify(facts)
    change(facts)
    if (JSON.stringify(facts) === before) return
    try {
      this.#file?.write(facts)
      this.#isFileBehind = false
    } catch {
      // The journal warns of a folder that cannot be written.
      this.#isFileBehind = true
    }
  }

  noteSettingsRead(folded: Folded): void {
    this.update((facts) => {
      facts.report = reportOn(folded, facts.report.verdicts, facts.report.skipped)
      for (const field of FIELDS) {
        const setting = settingOf(folded, field)
        facts.seen[field] = setting && hashOf(setting.value)
      }
    })
  }

  /** Gives false if it had been read before. */
  noteVerdictRead({ eventId, resolution }: Draft, folded: () => Folded): boolean {
    if (!resolution || this.facts.report.verdicts.includes(eventId)) return false
    this.update(({ report, seen }) => {
      report.verdicts = [eventId, ...report.verdicts].slice(0, REPORT_LIMITS.verdicts)
      for (const field of FIELDS) {
        const value = resolution.applied?.[field]
        if (value !== undefined && seen[field] && settingOf(folded(), field)?.id === eventId)
          seen[field] = hashOf(value)
      }
    })
    return true
  }
}
