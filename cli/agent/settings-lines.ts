import type { Signed } from '../../agent/core'
import { codePointCount, counted } from '../../shared/protocol/base/text'
import { FIELD_LABELS, fieldsOf } from '../../shared/protocol/drafts/fields'

export const signedPaths = ({ files }: Signed): string[] =>
  Object.keys(files)
    .filter((path) => files[path]?.value !== null)
    .sort()

/** A summary for a person. It gives the prompt's size and not its text. */
export function settingsLines(signed: Signed): string[] {
  const { settings, isComplete } = signed
  const lines = fieldsOf(settings).map((field) => {
    const value = settings[field] ?? ''
    return `Signed ${FIELD_LABELS[field]}: ${field === 'systemPrompt' ? counted(codePointCount(value), 'character') : value}`
  })
  for (const path of signedPaths(signed)) lines.push(`Signed file: ${path}`)
  if (!isComplete) lines.push('Other settings are unknown: the relay no longer has a draft that the owner accepted.')
  return lines
}
