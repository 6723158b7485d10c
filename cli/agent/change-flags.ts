import type { Change } from '../../agent/core'
import type { FieldValues } from '../../shared/protocol/drafts/fields'
import { snakeCase } from '../common/input'
import { requireUndamaged } from '../common/text-input'

export type ChangeFlags = FieldValues & { why?: string; agentName?: string }

/** The prompt is read apart, since it may come from a file. */
export function changeFrom(flags: ChangeFlags, systemPrompt: string | undefined): Change {
  const { agentName, displayName, runtime, provider, model, why } = flags
  const typed = Object.entries({ agentName, displayName, runtime, provider, model, why })
  requireUndamaged(Object.fromEntries(typed.map(([key, value]) => [`--${snakeCase(key).replace('_', '-')}`, value])))
  const respondTo = flags.respondTo?.toLowerCase() as Change['respondTo']
  return { displayName, systemPrompt, runtime, provider, model, respondTo, why }
}
