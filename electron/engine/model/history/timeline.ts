import { addTo } from '../../../../shared/protocol/base/collections'
import { FIELDS } from '../../../../shared/protocol/drafts/fields'
import { keysOf, valuesIn, type SettingKey, type SettingValues } from '../../../../shared/protocol/drafts/request'
import { inAcceptedOrder, type Acceptance, type Rank } from '../../../../shared/protocol/settings/acceptance'
import { fold, noSettings } from '../../../../shared/protocol/settings/fold'
import type { CurrentValue } from '../../../../shared/review/agents/current-value'
import { currentOf, currentValueOf } from '../../../../shared/review/agents/roster'
import type { Case } from './cases'
import type { RecordChange } from './record-changes'

export type Accepted = Case & { acceptance: Acceptance }

/** An acceptance, or a change to the owner's Buzz records. */
export type TimelineStep = {
  id: string
  index: number
  /** Acceptances are numbered from 1. */
  number: number | null
  rank: Rank
  changed: SettingKey[]
  accepted?: Accepted
}

/** A setting's value from one step on. Undefined where it is unknown. */
export type ValuePeriod = { step: TimelineStep; current: CurrentValue | undefined }

/** How far from an acceptance the record that carries it out can be dated. */
const ECHO_SECONDS = 60

const endOfSecondMs = (at: number): number => at * 1000 + 999

/** When the owner decided. A decision cannot follow its own signature, whatever it claims. */
export const decidedMs = ({ decidedAtMs, at }: Pick<Rank, 'decidedAtMs' | 'at'>): number =>
  Math.min(decidedAtMs || Infinity, endOfSecondMs(at))

/**
 * Accepting writes the Buzz record first and the resolution second. Taken in that order, the draft would seem to have
 * changed nothing, so a record that only carries out an acceptance is placed just after it.
 */
function rankOf(change: RecordChange, previous: RecordChange | undefined, accepted: Accepted[]): Rank {
  const cause = accepted.find(({ acceptance }) => {
    if (!acceptance.request || change.at > acceptance.at) return false
    if (change.at < decidedMs(acceptance) / 1000 - ECHO_SECONDS) return false
    const values = valuesIn(acceptance.request)
    return keysOf(values).some(
      (key) =>
        currentOf(change.agent, key)?.value === values[key] && currentOf(previous?.agent, key)?.value !== values[key],
    )
  })
  const atMs = endOfSecondMs(change.at)
  return cause?.acceptance ?? { id: change.id, order: atMs, decidedAtMs: atMs, at: change.at }
}

/** How one agent came to be what it is. It folds as the review and the agent do, and keeps each value on the way. */
export class Timeline {
  /** Every acceptance, and each record that made a difference. Oldest first. */
  readonly versions: TimelineStep[]
  readonly #steps: TimelineStep[] = []
  readonly #byId = new Map<string, TimelineStep>()
  readonly #spans = new Map<SettingKey, ValuePeriod[]>()

  /** Each acceptance must be given once. */
  constructor(accepted: Accepted[], changes: RecordChange[]) {
    const happenings: { rank: Rank; accepted?: Accepted; change?: RecordChange }[] = [
      ...accepted.map((each) => ({ rank: each.acceptance, accepted: each })),
      ...changes.map((change, i) => ({ rank: rankOf(change, changes[i - 1], accepted), change })),
    ]
    const settings = noSettings()
    let records: RecordChange | undefined
    let count = 0
    for (const { rank, accepted, change } of happenings.sort((a, b) => inAcceptedOrder(a.rank, b.rank))) {
      if (accepted) fold(settings, accepted.acceptance)
      if (change && change.at >= (records?.at ?? 0)) records = change
      const id = change?.id ?? rank.id
      const step: TimelineStep = {
        id,
        index: this.#steps.length,
        number: accepted ? ++count : null,
        rank,
        changed: [],
        accepted,
      }
      const request = accepted?.acceptance.request
      for (const key of request?.action === 'file' ? keysOf(valuesIn(request)) : FIELDS)
        this.#note(step, key, currentValueOf(settings, key, records?.agent))
      this.#steps.push(step)
      this.#byId.set(id, step)
    }
    this.versions = this.#steps.filter(({ accepted, changed }) => accepted || changed.length > 0)
  }

  #note(step: TimelineStep, key: SettingKey, current: CurrentValue | undefined): void {
    const held = this.#spans.get(key)?.at(-1)?.current
    if ((current?.value ?? null) !== (held?.value ?? null)) step.changed.push(key)
    if (current?.source.id !== held?.source.id) addTo(this.#spans, key, { step, current })
  }

  step(id: string): TimelineStep | undefined {
    return this.#byId.get(id)
  }

  /** The index of the last step decided before this time, or -1. */
  indexAt(atMs: number): number {
    return this.#steps.findLastIndex(({ rank }) => decidedMs(rank) < atMs)
  }

  /** Each value that a setting has had, oldest first. */
  spansOf(key: SettingKey): readonly ValuePeriod[] {
    return this.#spans.get(key) ?? []
  }

  /** Just after the step with this index. */
  valueAt(key: SettingKey, index: number): CurrentValue | undefined {
    return this.spansOf(key).findLast(({ step }) => step.index <= index)?.current
  }

  valuesAt(index: number, keys: Iterable<SettingKey> = this.#spans.keys()): SettingValues {
    const values: SettingValues = {}
    for (const key of keys) {
      const current = this.valueAt(key, index)
      if (current) values[key] = current.value
    }
    return values
  }
}
