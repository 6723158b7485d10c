import { addTo, remembered } from '../../protocol/base/collections'
import { nameKey, type Field } from '../../protocol/drafts/fields'
import { isField, type SettingKey } from '../../protocol/drafts/request'
import { isHex64 } from '../../protocol/events/event'
import { shortNpub } from '../../protocol/events/keys'
import { gapOver, noSettings, settingOf, type Settings } from '../../protocol/settings/fold'
import { skeleton } from '../text/lookalike'
import { fieldKeys, isPersona, personaIdOf, personaSlug, recordName, textIn, type BuzzRecord } from './buzz-records'
import type { CurrentValue } from './current-value'
import type { Person } from './people'

type BuzzRecords = { persona?: BuzzRecord; instance?: BuzzRecord }

export type ManagedAgent = Person &
  BuzzRecords & {
    /** Its public key. A Buzz persona with no instance has a `key` of its own, and an empty `pubkey`. */
    key: string
    /** `attested`: the owner has only added its key. */
    origin: 'buzz' | 'accepted' | 'attested'
    settings: Settings
    isRevoked?: boolean
  }

export type RosterSources = {
  /** The Buzz records that stand. */
  records: Iterable<BuzzRecord>
  settings?: ReadonlyMap<string, Settings>
  /** Agents that the owner added, with the name that they gave. */
  added?: ReadonlyMap<string, string | null>
  revoked?: ReadonlySet<string>
  /** The shape of each agent's name. It is slow to work out, so one roster can hand it on to the next. */
  skeletons?: Map<string, string>
}

/** The `at` of an acceptance that is still in the outbox. It is later than any record, so it gives the current value. */
export const NOT_YET_SIGNED = Number.MAX_SAFE_INTEGER

export function valueIn(record: BuzzRecord | undefined, field: Field): CurrentValue | undefined {
  const key = record && fieldKeys(record)[field]
  if (!key || (field === 'systemPrompt' && record.isOutranked)) return undefined
  const { id, created_at: at } = record.event
  return { value: textIn(record, key), source: { from: isPersona(record) ? 'persona' : 'instance', id, at } }
}

/** From the Buzz records or the last acceptance, whichever is newer. Undefined where it is unknown or was never set. */
export function currentValueOf(
  settings: Settings,
  key: SettingKey,
  { persona, instance }: BuzzRecords = {},
): CurrentValue | undefined {
  // A persona's access is only a default for new instances.
  const [first, second] = key === 'respondTo' ? [instance, persona] : [persona, instance]
  const recorded = isField(key) ? (valueIn(first, key) ?? valueIn(second, key)) : undefined
  const accepted = settingOf(settings, key)
  const last = accepted ?? gapOver(settings, key)
  if (!last || last.at <= (recorded?.source.at ?? -1)) return recorded
  if (!accepted) return undefined
  const { id, at, decidedAtMs, value } = accepted
  const isUnsent = at === NOT_YET_SIGNED
  return {
    value,
    source: isUnsent ? { from: 'outbox', id, at: Math.floor(decidedAtMs / 1000) } : { from: 'draft', id, at },
  }
}

export const currentOf = (agent: ManagedAgent | undefined, key: SettingKey): CurrentValue | undefined =>
  agent && currentValueOf(agent.settings, key, agent)

/** An update must name its agent, so the shortened key stands in where no name is known. That is not a name. */
export const realName = (name: string | undefined, pubkey: string): string | undefined =>
  name?.startsWith('npub1') && isHex64(pubkey) && name === shortNpub(pubkey) ? undefined : name

/** A key of which nothing is known yet. */
export const unmanaged = (pubkey: string): ManagedAgent => ({
  key: pubkey,
  pubkey,
  name: null,
  origin: 'attested',
  settings: noSettings(),
})

export const isManaged = (agent: ManagedAgent | undefined): boolean =>
  agent !== undefined && agent.origin !== 'attested'

/** Every agent that the owner manages, by key and by name. A revoked one is found by its key only. */
export class Roster {
  readonly #byKey = new Map<string, ManagedAgent>()
  readonly #byName = new Map<string, ManagedAgent[]>()
  readonly #byNameInRequests = new Map<string, ManagedAgent[]>()
  readonly #byPersona = new Map<BuzzRecord, ManagedAgent[]>()
  #bySkeleton?: Map<string, ManagedAgent[]>
  readonly #skeletons: Map<string, string>

  constructor({
    records,
    settings = new Map(),
    added = new Map(),
    revoked = new Set(),
    skeletons = new Map(),
  }: RosterSources) {
    this.#skeletons = skeletons
    const personas = new Map<string, BuzzRecord>()
    const instances = new Map<string, BuzzRecord>()
    for (const record of records) (isPersona(record) ? personas : instances).set(record.slug, record)

    const add = (pubkey: string, persona?: BuzzRecord, instance?: BuzzRecord): void => {
      const own = settings.get(pubkey) ?? noSettings()
      const current = currentValueOf(own, 'displayName', { persona, instance })
      const isFromRecord = current?.source.from === 'persona' || current?.source.from === 'instance'
      const ownName = instance && isFromRecord ? recordName(instance) : current?.value
      const calledBy = realName(own.values.agentName?.value?.trim(), pubkey)
      // An acceptance that cannot be read leaves the name in doubt, but the last one known is better than none.
      const lastKnown = own.values.displayName?.value ?? calledBy
      const agent: ManagedAgent = {
        key: pubkey || `persona:${persona?.slug}`,
        pubkey,
        name: ownName ?? lastKnown ?? added.get(pubkey) ?? null,
        origin: persona || instance ? 'buzz' : settings.has(pubkey) ? 'accepted' : 'attested',
        settings: own,
        isRevoked: revoked.has(pubkey),
        persona,
        instance,
      }
      this.#byKey.set(agent.key, agent)
      if (persona) addTo(this.#byPersona, persona, agent)
      if (calledBy && !agent.isRevoked) addTo(this.#byNameInRequests, nameKey(calledBy), agent)
      const names = agent.isRevoked ? [] : [agent.name, current?.value, persona && recordName(persona)]
      for (const name of new Set(names.filter((each) => typeof each === 'string').map(nameKey)))
        addTo(this.#byName, name, agent)
    }

    for (const [pubkey, instance] of instances) {
      const id = personaIdOf(instance)
      add(pubkey, id === null ? undefined : (personas.get(id) ?? personas.get(personaSlug(id))), instance)
    }
    // Desktop gives an adopted agent a persona named after its key.
    for (const [slug, persona] of personas)
      if (!this.#byPersona.has(persona)) add(isHex64(slug) && !this.#byKey.has(slug) ? slug : '', persona)
    for (const pubkey of [...settings.keys(), ...added.keys(), ...revoked]) if (!this.#byKey.has(pubkey)) add(pubkey)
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

  /** Those that their last accepted update called by this name, as a rename does by the old one. */
  lastCalled(name: string): ManagedAgent[] {
    return this.#byNameInRequests.get(nameKey(name)) ?? []
  }

  lookingLike(name: string): ManagedAgent[] {
    if (!this.#bySkeleton) {
      this.#bySkeleton = new Map()
      const shapeOf = (text: string): string => remembered(this.#skeletons, text, () => skeleton(text))
      for (const [key, agents] of this.#byName)
        for (const agent of agents)
          for (const shape of new Set([key, agent.name ?? key].map(shapeOf))) addTo(this.#bySkeleton, shape, agent)
    }
    return this.#bySkeleton.get(skeleton(name)) ?? []
  }

  /** The other agents that a change to this one's persona reaches. */
  siblingsOf(agent: ManagedAgent): ManagedAgent[] {
    return ((agent.persona && this.#byPersona.get(agent.persona)) ?? []).filter((other) => other !== agent)
  }
}
