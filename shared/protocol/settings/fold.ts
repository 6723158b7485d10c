import { isField, valuesIn, type SettingKey } from '../drafts/request'
import { sha256Hex } from '../events/signatures'
import { inAcceptedOrder, type Acceptance, type Rank } from './acceptance'

/** A value, with the acceptance that set it. Null is a file that was deleted. */
export type Setting = Rank & { value: string | null }

/** One agent's acceptances, folded. It is plain JSON. Read it through `settingOf`, which knows what is in doubt. */
export type Settings = {
  /** `agentName` is what the last accepted update called the agent, for one whose own name was never set. */
  values: Partial<Record<SettingKey | 'agentName', Setting>>
  /** Acceptances whose drafts cannot be read. */
  gaps: Rank[]
}

export const noSettings = (): Settings => ({ values: {}, gaps: [] })

/**
 * Folds one acceptance into `settings`, in place. Each setting keeps the value of the last acceptance that sets it, in
 * whatever order they come. Folding one again changes nothing, unless its draft has been found since.
 */
export function fold(settings: Settings, { agent: _, request, ...rank }: Acceptance): Settings {
  settings.gaps = settings.gaps.filter(({ id }) => id !== rank.id)
  if (!request) {
    settings.gaps = [...settings.gaps, rank].sort(inAcceptedOrder)
    return settings
  }
  const values = { ...valuesIn(request), ...(request.action === 'update' && { agentName: request.agentName }) }
  for (const [key, value = null] of Object.entries(values) as [SettingKey, string | null][]) {
    const held = settings.values[key]
    if (!held || inAcceptedOrder(held, rank) < 0) settings.values[key] = { ...rank, value }
  }
  return settings
}

/** Acceptances that name another agent are left out. */
export const foldSettings = (agent: string, acceptances: readonly Acceptance[]): Settings =>
  acceptances.filter((each) => each.agent === agent).reduce(fold, noSettings())

/** The unreadable acceptance that may have set this field last. A file's acceptance holds its text, so has no gap. */
export function gapOver({ values, gaps }: Settings, key: SettingKey): Rank | undefined {
  const [gap, held] = [gaps.at(-1), values[key]]
  return gap && isField(key) && (!held || inAcceptedOrder(held, gap) < 0) ? gap : undefined
}

/** Undefined where it was never set, or is unknown. `gapOver` tells which. */
export const settingOf = (settings: Settings, key: SettingKey): Setting | undefined =>
  gapOver(settings, key) ? undefined : settings.values[key]

/** The settings whose values are known, deleted files included. */
export const knownKeys = (settings: Settings): SettingKey[] =>
  (Object.keys(settings.values) as (SettingKey | 'agentName')[]).filter(
    (key): key is SettingKey => key !== 'agentName' && !gapOver(settings, key),
  )

export const knownValues = (settings: Settings): Partial<Record<SettingKey, string | null>> =>
  Object.fromEntries(knownKeys(settings).map((key) => [key, settings.values[key]?.value]))

/** The acceptances that the known values come from. */
export const sourceIds = (settings: Settings): string[] =>
  knownKeys(settings).flatMap((key) => settings.values[key]?.id ?? [])

/** The last acceptance of all. */
export function lastRank({ values, gaps }: Settings): Rank | undefined {
  const ranks = [...Object.values(values).filter((setting) => setting !== undefined), ...gaps]
  return ranks.reduce<Rank | undefined>(
    (last, rank) => (last && inAcceptedOrder(last, rank) > 0 ? last : rank),
    undefined,
  )
}

/** Two parties with the same digest take each setting from the same acceptance. */
export function settingsDigest(settings: Settings): string {
  const keys = knownKeys(settings).sort()
  return sha256Hex(JSON.stringify(keys.map((key) => [key, settings.values[key]?.id])))
}

/** What a draft's `base` holds for a value. A setting with no value counts as the empty text. */
export const hashOf = (value: string | null | undefined): string => sha256Hex(value ?? '')
