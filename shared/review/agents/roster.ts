import { addTo } from '../../protocol/base/collections'
import type { Configuration } from '../../protocol/settings/settings'
import { FIELDS, nameKey, type Field } from '../../protocol/drafts/fields'
import type { AgentSummary, CurrentValue } from '../../api/inbox'
import { isHex64 } from '../../protocol/events/event'
import { fieldKeys, isPersona, personaIdOf, personaSlug, recordName, textIn, type BuzzRecord } from './buzz-records'
import { skeleton } from '../text/lookalike'

export type CurrentValues = Partial<Record<Field, CurrentValue>>

export type ManagedAgent = Pick<AgentSummary, 'key' | 'pubkey' | 'name' | 'origin'> & {
  values: CurrentValues
  /** The name that its last accepted update called it by. */
  calledBy?: string
  persona?: BuzzRecord
  instance?: BuzzRecord
}

export type RosterSources = {
  /** The Buzz records that stand. */
  records: Iterable<BuzzRecord>
  configurations: ReadonlyMap<string, Configuration>
  /** Agents that the owner attested here, with the name that they gave. */
  attested?: ReadonlyMap<string, string | null>
}

export function valueIn(record: BuzzRecord | undefined, field: Field): CurrentValue | undefined {
  const key = record && fieldKeys(record)[field]
  if (!key) return undefined
  const { id, created_at: at } = record.event
  return { value: textIn(record, key), source: { from: isPersona(record) ? 'persona' : 'instance', id, at } }
}

/** Each field comes from the Buzz records or the last accepted draft, whichever is newer. */
export function currentValues(
  configuration: Configuration,
  persona?: BuzzRecord,
  instance?: BuzzRecord,
): CurrentValues {
  const values: CurrentValues = {}
  for (const field of FIELDS) {
    // A persona's access is only a default for new instances.
    const [first, second] = field === 'respondTo' ? [instance, persona] : [persona, instance]
    const recorded = valueIn(first, field) ?? valueIn(second, field)
    const accepted = configuration[field]
    if (accepted && accepted.at > (recorded?.source.at ?? -1))
      values[field] = { value: accepted.value, source: { from: 'draft', id: accepted.draftId, at: accepted.at } }
    else if (recorded) values[field] = recorded
  }
  return values
}

/** Every agent that the owner manages, by key and by name. */
export class Roster {
  readonly #byKey = new Map<string, ManagedAgent>()
  readonly #byName = new Map<string, ManagedAgent[]>()
  readonly #bySkeleton = new Map<string, ManagedAgent[]>()
  readonly #byPersona = new Map<BuzzRecord, ManagedAgent[]>()

  constructor({ records, configurations, attested = new Map() }: RosterSources) {
    const personas = new Map<string, BuzzRecord>()
    const instances = new Map<string, BuzzRecord>()
    for (const record of records) (isPersona(record) ? personas : instances).set(record.slug, record)

    const add = (pubkey: string, persona?: BuzzRecord, instance?: BuzzRecord): void => {
      const configuration = configurations.get(pubkey)
      const values = currentValues(configuration ?? {}, persona, instance)
      const calledBy = configuration?.agentName?.value
      const current = values.displayName
      const ownName = instance && current?.source.from !== 'draft' ? recordName(instance) : current?.value
      const name = ownName ?? calledBy?.trim() ?? attested.get(pubkey) ?? null
      const origin = persona || instance ? 'buzz' : configuration ? 'accepted' : 'attested'
      this.#add({
        key: pubkey || `persona:${persona?.slug}`,
        pubkey,
        name,
        origin,
        values,
        calledBy,
        persona,
        instance,
      })
    }

    for (const [pubkey, instance] of instances) {
      const id = personaIdOf(instance)
      add(pubkey, id === null ? undefined : (personas.get(id) ?? personas.get(personaSlug(id))), instance)
    }
    // Desktop gives an adopted agent a persona named after its key.
    for (const [slug, persona] of personas)
      if (!this.#byPersona.has(persona)) add(isHex64(slug) && !this.#byKey.has(slug) ? slug : '', persona)
    for (const pubkey of [...configurations.keys(), ...attested.keys()]) if (!this.#byKey.has(pubkey)) add(pubkey)
  }

  get agents(): ManagedAgent[] {
    return [...this.#byKey.values()]
  }

  get(key: string): ManagedAgent | undefined {
    return this.#byKey.get(key)
  }

  named(name: string): ManagedAgent[] {
    return this.#byName.get(nameKey(name)) ?? []
  }

  lookingLike(name: string): ManagedAgent[] {
    return this.#bySkeleton.get(skeleton(name)) ?? []
  }

  /** The other agents that a change to this one's persona reaches. */
  siblingsOf(agent: ManagedAgent): ManagedAgent[] {
    return ((agent.persona && this.#byPersona.get(agent.persona)) ?? []).filter((other) => other !== agent)
  }

  #add(agent: ManagedAgent): void {
    this.#byKey.set(agent.key, agent)
    if (agent.persona) addTo(this.#byPersona, agent.persona, agent)
    const names = [agent.name, agent.values.displayName?.value, agent.persona && recordName(agent.persona)]
    const known = names.filter((name) => typeof name === 'string')
    for (const key of new Set(known.map(nameKey))) addTo(this.#byName, key, agent)
    for (const key of new Set(known.map(skeleton))) addTo(this.#bySkeleton, key, agent)
  }
}
