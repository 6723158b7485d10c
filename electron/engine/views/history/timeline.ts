import {
  inAcceptedOrder,
  withAcceptance,
  type Acceptance,
  type Configuration,
} from '../../../../shared/protocol/settings/settings'
import { FIELDS, fieldsOf, type Field, type FieldValues } from '../../../../shared/protocol/drafts/fields'
import { INSTANCE_KIND, PERSONA_KIND, personaIdOf, personaSlug } from '../../../../shared/review/agents/buzz-records'
import { currentValues, Roster, type CurrentValues, type ManagedAgent } from '../../../../shared/review/agents/roster'
import type { Store } from '../../store/store'
import type { Case } from './cases'

export type Moment = Pick<Acceptance, 'at' | 'decidedAtMs' | 'draftId'>
/** The agent's values just after an acceptance, or a change to the owner's Buzz records. */
export type Step = { id: string; at: number; moment: Moment; values: CurrentValues; changed: Field[]; accepted?: Case }

type RecordChange = { id: string; at: number; agent: ManagedAgent | undefined }
type Accepted = Case & { acceptance: Acceptance }

/** How far from an acceptance the record that carries it out can be dated. */
const ECHO_SECONDS = 60

/** An empty value is one that a Buzz record leaves to Buzz Desktop's default. */
export const plainValues = (values: CurrentValues): FieldValues =>
  Object.fromEntries(FIELDS.flatMap((field) => (values[field] ? [[field, values[field].value ?? '']] : [])))

/** Each time that a record bearing on this agent was written or deleted, with what the records then said. */
function recordChanges({ db, records, owner }: Store, key: string): RecordChange[] {
  const address = (kind: number, slug: string): string => `${kind}:${owner.pubkey}:${slug}`
  const changesTo = (each: string): { id: string; at: number }[] =>
    db.all(
      `SELECT id, created_at AS at FROM records WHERE address = ?1
       UNION SELECT id, created_at FROM deletions
       WHERE author = ?2 AND (target = ?1 OR target IN (SELECT id FROM records WHERE address = ?1))`,
      each,
      owner.pubkey,
    )
  const instance = address(INSTANCE_KIND, key)
  const personaIds = changesTo(instance).flatMap(({ at }) => {
    const record = records.versionAt(instance, at)
    return (record && personaIdOf(record)) ?? []
  })
  const slugs = [key.replace(/^persona:/, ''), ...personaIds, ...personaIds.map(personaSlug)]
  const addresses = [instance, ...new Set(slugs.map((slug) => address(PERSONA_KIND, slug)))]
  const changes = addresses.flatMap(changesTo).sort((a, b) => a.at - b.at || (a.id < b.id ? -1 : 1))
  return [...new Map(changes.map((change) => [change.at, change])).values()].map(({ id, at }) => {
    const standing = addresses.flatMap((each) => records.versionAt(each, at) ?? [])
    return { id, at, agent: new Roster({ records: standing, configurations: new Map() }).get(key) }
  })
}

/**
 * Accepting writes the Buzz record first and the resolution second. Taken in that order, the draft would seem to have
 * changed nothing, so a record that only carries out an acceptance is placed just after it.
 */
function momentOf(change: RecordChange, previous: RecordChange | undefined, accepted: Accepted[]): Moment {
  const [now, earlier] = [change.agent?.values, previous?.agent?.values]
  const cause = accepted.find(({ acceptance: { at, decidedAtMs, request } }) => {
    const decidedAt = Math.min(at, decidedAtMs / 1000 || at)
    if (change.at < decidedAt - ECHO_SECONDS || change.at > at) return false
    return fieldsOf(request).some(
      (field) => now?.[field]?.value === request[field] && earlier?.[field]?.value !== request[field],
    )
  })
  return cause?.acceptance ?? { at: change.at, decidedAtMs: Number.MAX_SAFE_INTEGER, draftId: '' }
}

/** How one agent came to be what it is, by the rule that a review uses for the current value. */
export class Timeline {
  readonly #steps: Step[] = []
  /** Every acceptance, and each record that made a difference. Oldest first. */
  readonly versions: Step[]

  constructor(store: Store, key: string, cases: Case[]) {
    const accepted = cases.filter((each): each is Accepted => each.acceptance?.agent === key)
    const changes = recordChanges(store, key)
    const happenings: { moment: Moment; accepted?: Accepted; change?: RecordChange }[] = [
      ...accepted.map((each) => ({ moment: each.acceptance, accepted: each })),
      ...changes.map((change, i) => ({ moment: momentOf(change, changes[i - 1], accepted), change })),
    ]
    let configuration: Configuration = {}
    let records: RecordChange | undefined
    for (const { moment, accepted, change } of happenings.sort((a, b) => inAcceptedOrder(a.moment, b.moment))) {
      if (accepted) configuration = withAcceptance(configuration, accepted.acceptance)
      if (change && change.at >= (records?.at ?? 0)) records = change
      const before = this.#steps.at(-1)?.values
      const values = currentValues(configuration, records?.agent?.persona, records?.agent?.instance)
      const changed = FIELDS.filter((field) => (values[field]?.value ?? null) !== (before?.[field]?.value ?? null))
      this.#steps.push({ id: (accepted ?? change)!.id, at: moment.at, moment, values, changed, accepted })
    }
    this.versions = this.#steps.filter(({ accepted, changed }) => accepted || changed.length > 0)
  }

  valuesBefore(moment: Moment): CurrentValues {
    let [low, high] = [0, this.#steps.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if (inAcceptedOrder(this.#steps[middle]!.moment, moment) < 0) low = middle + 1
      else high = middle
    }
    return this.#steps[low - 1]?.values ?? {}
  }
}
