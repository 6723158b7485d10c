import { encrypt } from 'nostr-tools/nip44'
import { isRecord } from '../base/json'
import { fail, ok, type Result } from '../base/result'
import { firstCodePoints } from '../base/text'
import { openJson } from '../drafts/sealing'
import { isHex64, type NostrEvent, type Tag } from '../events/event'
import type { Signer } from '../events/signer'
import { lastRank, settingsDigest, type Settings } from '../settings/fold'
import { APP_DATA_KIND, SLOT_PREFIXES, slotOf } from './app-data'

export type SkippedFile = { path: string; bytes: number; cause: 'too-large' | 'binary' }

/** An agent's claim about what it has read. When it read that is the event's own time. */
export type AgentReport = {
  /** `settingsDigest` of what it has folded. */
  digest: string
  /** The last acceptance among those. */
  last: { id: string; order: number } | null
  /** The ids of the latest drafts whose verdicts it has read. */
  verdicts: string[]
  /** Watched files that cannot be sent. */
  skipped: SkippedFile[]
}

/** These keep a report far below the size of one event. */
export const REPORT_LIMITS = { verdicts: 50, skipped: 20, path: 200 }

export const reportSlot = (owner: string): string => SLOT_PREFIXES.report + owner

export function reportOn(settings: Settings, verdicts: string[] = [], skipped: SkippedFile[] = []): AgentReport {
  const last = lastRank(settings)
  return { digest: settingsDigest(settings), last: last ? { id: last.id, order: last.order } : null, verdicts, skipped }
}

function parseSkipped(raw: unknown): SkippedFile[] {
  const { path, bytes, cause } = isRecord(raw) ? raw : {}
  if (typeof path !== 'string' || typeof bytes !== 'number' || (cause !== 'too-large' && cause !== 'binary')) return []
  return [{ path: firstCodePoints(path, REPORT_LIMITS.path), bytes, cause }]
}

/** Lists are cut to their limits. */
export function parseReport(json: unknown): Result<AgentReport> {
  if (!isRecord(json) || json.version !== 1) return fail('the report is not of version 1')
  const { digest, last, verdicts, skipped } = json
  if (!isHex64(digest)) return fail('the report has no digest')
  const { id, order } = isRecord(last) ? last : {}
  return ok({
    digest,
    last: isHex64(id) && typeof order === 'number' ? { id, order } : null,
    verdicts: Array.isArray(verdicts) ? verdicts.filter(isHex64).slice(0, REPORT_LIMITS.verdicts) : [],
    skipped: Array.isArray(skipped) ? skipped.flatMap(parseSkipped).slice(0, REPORT_LIMITS.skipped) : [],
  })
}

type Sealing = { owner: string; key: Uint8Array; authTag?: Tag; at?: number }

/** A relay keeps the newest only, so `at` must be later than that of the report before. */
export function sealReport(report: AgentReport, agent: Signer, { owner, key, authTag, at }: Sealing): NostrEvent {
  const cut = parseReport({ version: 1, ...report })
  if (!cut.ok) throw new Error(cut.error)
  const tags = [['d', reportSlot(owner)], ['p', owner], ...(authTag ? [authTag] : [])]
  const content = encrypt(JSON.stringify({ version: 1, ...cut.value }), key)
  return agent.sign({ kind: APP_DATA_KIND, tags, content, created_at: at })
}

/** The caller has checked the signature. `key` is the one that the owner shares with the event's author. */
export function openReport(event: NostrEvent, owner: string, key: Uint8Array): Result<AgentReport> {
  if (slotOf(event) !== reportSlot(owner)) return fail('the report is addressed to another owner')
  const json = openJson(event.content, key)
  return json.ok ? parseReport(json.value) : json
}
