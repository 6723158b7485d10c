import type { Database } from '../../../shared/node/sqlite/database'
import { nowSeconds } from '../../../shared/protocol/base/time'
import type { AgentReport } from '../../../shared/protocol/control/report'
import { newestFirst, type NostrEvent } from '../../../shared/protocol/events/event'
import type { Changes } from './changes'
import { SealedTable } from './sealed-table'
import type { Vault } from './vault'

/** `urls` are all the relays that the agent has ever reported on. */
export type StoredReport = AgentReport & { id: string; created_at: number; seenAt: number; urls: string[] }

/** `secretKey` is in hex. */
export type StoredInvite = { secretKey: string; name: string; relay: string }

/** Each agent's latest report. The first one erases that agent's invite, and with it the key. */
export class Reports {
  readonly table: SealedTable<StoredReport>

  constructor(
    db: Database,
    vault: Vault,
    readonly invites: SealedTable<StoredInvite>,
    readonly changes: Changes,
  ) {
    this.table = new SealedTable(db, vault, 'reports', 'agent', (agent) => changes.appeared(agent))
  }

  of(agent: string): StoredReport | undefined {
    return this.table.get(agent)
  }

  /** Adding it would change nothing, so it needs no check. */
  isStale(event: NostrEvent, urls: readonly string[]): boolean {
    const held = this.of(event.pubkey)
    return held !== undefined && newestFirst(held, event) <= 0 && urls.every((url) => held.urls.includes(url))
  }

  add(event: NostrEvent, report: AgentReport, urls: readonly string[]): void {
    if (this.isStale(event, urls)) return
    const { id, created_at, pubkey } = event
    const held = this.of(pubkey)
    const latest =
      held && newestFirst(held, event) <= 0
        ? held
        : { ...report, id, created_at, seenAt: Math.min(created_at, nowSeconds()) }
    this.table.set(pubkey, { ...latest, urls: [...new Set([...(held?.urls ?? []), ...urls])] })
    this.invites.delete(pubkey)
  }
}
