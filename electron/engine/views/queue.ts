import type { ChangeSummary, Channel, QueueCounts, QueueRow, RejectedEvent } from '../../../shared/api/inbox'
import type { ListPatch } from '../../../shared/api/patches'
import { remembered } from '../../../shared/protocol/base/collections'
import { firstCodePoints } from '../../../shared/protocol/base/text'
import { DRAFT_KIND } from '../../../shared/protocol/drafts/envelope'
import { isLongText, keysOf, valuesIn } from '../../../shared/protocol/drafts/request'
import { isVerified } from '../../../shared/review/agents/people'
import { currentOf, type Roster } from '../../../shared/review/agents/roster'
import type { SentDraft, Stack } from '../../../shared/review/drafts/revisions'
import { findRisks } from '../../../shared/review/drafts/risks'
import type { Situation } from '../../../shared/review/drafts/situation'
import { textFact } from '../../../shared/review/drafts/text-facts'
import { wordCounts } from '../../../shared/review/text/sentences'
import { declinedBefore, lastAnswered, type Answered } from '../model/declined'
import type { Model } from '../model/examination'
import { draftName } from '../model/naming'
import { basisOf, senderOf, situationOf } from '../model/situation'
import { isInForce } from '../store/decision'
import type { DraftRow } from '../store/drafts'
import type { Rejection } from '../store/rejections'
import { contained } from '../store/saving'
import type { Store } from '../store/store'
import { ListTopic } from './list-topic'

/** A row has room for far less, and an agent can send 60 KB in any field. The review shows all of it. */
const LONGEST_IN_ROW = 300
const short = (text: string): string => firstCodePoints(text, LONGEST_IN_ROW)

const REUSED_ID =
  'it reuses the request id of a draft that you already answered, so it is not pending and that verdict does not apply to it'

export const channelOf = ({ channels }: Store, id: string): Channel => ({ id: short(id), name: channels.nameOf(id) })

/** Why the last decision on this draft came back. */
export function returned({ decisions }: Store, id: string): string | null {
  const decision = decisions.get(id)
  return decision && !isInForce(decision) ? decision.detail : null
}

function summarise({ request, agent }: Situation): ChangeSummary[] {
  const values = valuesIn(request)
  return keysOf(values).map((key) => {
    const value = values[key] ?? ''
    if (!isLongText(key)) return { key, value: short(value), words: null, isDeletion: false }
    const current = currentOf(agent, key)
    // Against an unknown prompt, a count would say that nothing is removed.
    const isUnknown = !current && request.action === 'update'
    const words = isUnknown ? null : textFact(request, key, wordCounts, current?.value ?? '', value)
    return { key, value: null, words, isDeletion: values[key] === null }
  })
}

/** The queue's rows. Each is built again only when its drafts, its sender, its target or some agent's name changed. */
export class QueueView {
  readonly #topic = new ListTopic<QueueRow>()
  /** How often each agent has changed, and the agent that each draft was last found to be about. */
  readonly #changeCounts = new Map<string, number>()
  readonly #targets = new WeakMap<SentDraft, string>()
  /** By sender, for the rows of one patch. */
  readonly #lastAnswered = new Map<string, Answered[]>()
  #unsent = new Map<string, string>()
  #everything = 0
  #named?: { roster: Roster; names: string }

  constructor(readonly model: Model) {
    model.store.changes.listen(({ agents, decisions, records }) => {
      const touch = (agent: string): unknown => this.#changeCounts.set(agent, (this.#changeCounts.get(agent) ?? 0) + 1)
      agents.forEach(touch)
      for (const id of decisions) {
        const answer = model.store.decisions.answer(id)
        const subject = answer?.payload.agentPubkey ?? this.#unsent.get(id)
        if (answer?.state === 'waiting' && subject) this.#unsent.set(id, subject)
        else this.#unsent.delete(id)
        if (subject) touch(subject)
      }
      if (records) this.#everything++
    })
    for (const each of model.store.decisions.answers)
      if (each.payload.agentPubkey) this.#unsent.set(each.id, each.payload.agentPubkey)
  }

  /** As of the last patch. */
  get rows(): QueueRow[] {
    return this.#topic.items
  }

  patch(unverifiedLeftOut: number): ListPatch<QueueRow> & { counts: QueueCounts } {
    const { store, queue, rosters } = this.model
    const { stacks } = queue
    const roster = rosters.expected
    if (this.#named?.roster !== roster) {
      const names = roster.agents
        .map(({ key, name, origin, isRevoked }) => [key, name, origin, isRevoked].join())
        .join()
      if (names !== this.#named?.names) this.#everything++
      this.#named = { roster, names }
    }
    const inputsOf = (stack: Stack<SentDraft>): unknown[] => {
      const { id, agent } = stack.newest
      const counts = [agent, this.#targets.get(stack.newest) ?? agent].map((each) => this.#changeCounts.get(each))
      return [stack, this.#everything, ...counts, store.work.has(id), store.decisions.get(id)]
    }
    const rows = this.#topic.patch(
      stacks,
      ({ newest }) => newest.id,
      inputsOf,
      (stack) => this.#rowOrSetAside(stack),
    )
    this.#lastAnswered.clear()
    const verified = stacks.filter(({ newest }) => isVerified(store.senders.trust(newest.agent)))
    const counts = {
      pending: verified.reduce((count, { older }) => count + 1 + older.length, 0),
      unverifiedLeftOut,
      rejected: store.rejections.count + this.#unpending().length,
      agents: roster.agents.length,
    }
    return { ...rows, counts }
  }

  rejected(): RejectedEvent[] {
    const { store, rosters } = this.model
    return [...store.rejections.list(), ...this.#unpending()]
      .sort((a, b) => b.created_at - a.created_at)
      .map(({ id, kind, sender, created_at, relay, cause, step = null }) => {
        const person = sender === null ? null : { pubkey: sender, name: senderOf(store, rosters.signed, sender).name }
        return { id, kind, sender: person, at: created_at, relay, cause, step }
      })
  }

  /** Stored drafts that can never be pending. */
  #unpending(): (Omit<Rejection, 'step'> & Pick<RejectedEvent, 'step'>)[] {
    const { store, queue } = this.model
    const about = ({ id, agent, created_at }: DraftRow) => ({
      id,
      kind: DRAFT_KIND,
      sender: agent,
      created_at,
      relay: null,
    })
    const reused = store.drafts.inState('reused-id').filter(({ id }) => !queue.isDeciding(id))
    return [
      ...reused.map((row) => ({ ...about(row), cause: REUSED_ID, step: 'reused-id' as const })),
      ...queue.unreadable.map(({ row, cause }) => ({ ...about(row), cause, step: 'content' as const })),
    ]
  }

  #rowOrSetAside(stack: Stack<SentDraft>): QueueRow | undefined {
    const row = contained(() => this.#rowOf(stack))
    if (row.ok) return row.value
    this.model.queue.setAside(stack.newest.id, `showing it caused ${row.error}`)
    // The revisions under it now need a row of their own.
    this.model.store.changes.other()
    return undefined
  }

  #rowOf({ newest: draft, older }: Stack<SentDraft>): QueueRow {
    const { store, rosters } = this.model
    const { id, agent, sentAt, writtenAtMs, payload } = draft
    const situation = situationOf(store, rosters.expected, draft)
    const risks = findRisks(situation).map(({ kind }) => kind)
    const answered = remembered(this.#lastAnswered, agent, () => lastAnswered(store, agent, 1))
    this.#targets.set(draft, situation.agent?.pubkey || store.owner.pubkey)
    return {
      id,
      name: short(draftName(this.model, draft)),
      action: payload.request.action,
      changes: summarise(situation),
      sender: senderOf(store, rosters.expected, agent),
      channel: channelOf(store, payload.channelId),
      sentAt,
      writtenAtMs,
      older: older.map((revision) => revision.id),
      risks,
      basis: basisOf([situation], risks),
      returned: returned(store, id),
      isHeld: payload.held === true,
      isNewAgent: situation.creates === 'new-agent',
      isAfterComments: declinedBefore(draft, answered)?.answer.comments !== undefined,
      hasWork: store.work.has(id),
    }
  }
}
