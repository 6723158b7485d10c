import { remembered } from '../../../shared/protocol/base/collections'
import { fieldsOf, nameIn } from '../../../shared/protocol/drafts/fields'
import type { Channel, Queue, QueueRow } from '../../../shared/api/inbox'
import { stackRevisions, type SentDraft, type Stack } from '../../../shared/review/drafts/revisions'
import { findRisks } from '../../../shared/review/drafts/risks'
import { nowSeconds } from '../../../shared/protocol/base/time'
import { holdsDraft } from '../outbox/decision'
import type { Outbox } from '../outbox/outbox'
import { channelKey } from '../store/channels'
import { DamagedDataError } from '../store/damage'
import { stateOf, type DraftRow } from '../store/drafts'
import type { Store } from '../store/store'
import type { Rosters } from './rosters'
import { basisOf, situationOf } from './situation'

export type PendingDraft = SentDraft & { expiresAt: number | null; isNotified: boolean }

type View = {
  drafts: PendingDraft[]
  stacks: Stack<PendingDraft>[]
  stackOf: Map<string, Stack<PendingDraft>>
  channels: Set<string>
}

/** The drafts that wait for the owner, derived from the store and the outbox. */
export class Inbox {
  #payloads = new Map<string, SentDraft['payload']>()
  #view?: View

  constructor(
    readonly store: Store,
    readonly outbox: Outbox,
    readonly rosters: Rosters,
  ) {}

  forget(): void {
    this.#view = undefined
  }

  get view(): View {
    return (this.#view ??= this.#derive())
  }

  channel(id: string): Channel {
    return { id, name: this.store.channels.nameOf(id) }
  }

  /** Why the last decision on this draft came back. */
  returned(draftId: string): string | null {
    const decision = this.outbox.get(draftId)
    return decision && !holdsDraft(decision) ? decision.detail : null
  }

  rows(stacks = this.view.stacks): QueueRow[] {
    const channels = new Map<string, Channel>()
    return stacks.map(({ newest: { id, agent, sentAt, payload }, older }) => {
      const { request, action, channelId } = payload
      const situation = situationOf(this.store, this.rosters.expected, agent, request)
      const risks = findRisks(situation).map(({ kind }) => kind)
      return {
        id,
        name: nameIn(request),
        action,
        fields: fieldsOf(request),
        sender: situation.sender,
        channel: remembered(channels, channelId, () => this.channel(channelId)),
        sentAt,
        older: older.map((revision) => revision.id),
        risks,
        basis: basisOf(situation, risks),
        returned: this.returned(id),
      }
    })
  }

  queue(unverifiedLeftOut: number): Queue {
    const all = this.rows()
    const rows = all.filter(({ sender }) => sender.trust !== 'unverified')
    return {
      rows: rows.sort((a, b) => Number(a.sender.muted) - Number(b.sender.muted)),
      unverified: all.filter(({ sender }) => sender.trust === 'unverified'),
      pending: rows.reduce((count, { older }) => count + 1 + older.length, 0),
      unverifiedLeftOut,
      rejected:
        this.store.rejections.count +
        this.store.drafts.inState('reused-id').filter(({ id }) => !this.isDeciding(id)).length,
      agents: this.rosters.expected.agents.length,
    }
  }

  isDeciding(draftId: string): boolean {
    const decision = this.outbox.get(draftId)
    return decision !== undefined && holdsDraft(decision)
  }

  #derive(): View {
    const now = nowSeconds()
    const rows = this.store.drafts
      .inState('pending')
      .filter((row) => stateOf(row, now) === 'pending' && !this.isDeciding(row.id))
    const drafts = rows.map((row) => ({
      id: row.id,
      agent: row.agent,
      sentAt: row.created_at,
      expiresAt: row.expires_at,
      isNotified: row.notified === 1,
      payload: this.#payloads.get(row.id) ?? this.#open(row),
    }))
    this.#payloads = new Map(drafts.map(({ id, payload }) => [id, payload]))

    const stacks = stackRevisions(drafts)
    const stackOf = new Map(stacks.flatMap((stack) => [stack.newest, ...stack.older].map(({ id }) => [id, stack])))
    const channelIds = new Set(drafts.map(({ payload }) => payload.channelId))
    return { drafts, stacks, stackOf, channels: new Set([...channelIds].flatMap((id) => channelKey(id) ?? [])) }
  }

  #open(row: DraftRow): SentDraft['payload'] {
    const payload = this.store.drafts.openDraft(row)
    if (!payload.ok) throw new DamagedDataError('A pending draft no longer decrypts.')
    return payload.value
  }
}
