// What the owner has typed or picked for one draft, and how that becomes what is signed. Pure.
import type { Change, Review, ReviewChoice } from '../../shared/api/inbox'
import type { Comment } from '../../shared/protocol/drafts/payloads'
import type { SettingKey } from '../../shared/protocol/drafts/request'
import { changeCount, textWithout } from '../../shared/review/text/selection'

type BySetting<Value> = Partial<Record<SettingKey, Value>>

/** The numbered changes from `before` to `after` that are not accepted. The numbers mean nothing for other texts. */
export type Selection = { before: string; after: string; leftOut: number[] }

export type Work = {
  reason: string
  comments: Comment[]
  /** The values to sign, where they are not the agent's: typed, merged, or put together from some of the changes. */
  edits: BySetting<string>
  /** How an edit was put together. It only decides how the diff is drawn, never what is signed. */
  selections: BySetting<Selection>
  /** The id of the current value that an edit was merged with. */
  mergedWith: BySetting<string>
  leftOut: SettingKey[]
  target?: string | undefined
  replacesSender?: true | undefined
}

export const AS_SENT = { edits: {}, selections: {}, mergedWith: {}, leftOut: [] } satisfies Partial<Work>
export const UNTOUCHED: Work = { reason: '', comments: [], ...AS_SENT }

export const writtenComments = ({ comments }: Work): Comment[] => comments.filter(({ text }) => text.trim() !== '')

export const hasEdits = ({ edits, leftOut }: Work): boolean => Object.keys(edits).length + leftOut.length > 0

export const isUntouched = (work: Work): boolean =>
  !hasEdits(work) && !work.reason && !work.target && !work.replacesSender && writtenComments(work).length === 0

export function choiceOf(id: string, { target, edits, leftOut, replacesSender }: Work): ReviewChoice {
  return { id, edits, leftOut, ...(target && { target }), ...(replacesSender && { replacesSender }) }
}

function omitting<Value>(values: BySetting<Value>, key: SettingKey): BySetting<Value> {
  const { [key]: _, ...rest } = values
  return rest
}

export const valueToSign = (work: Work, { key, sent }: Change): string | null => work.edits[key] ?? sent

/** A value that is back to what the agent sent is no longer an edit. */
export function withEdit(work: Work, { key, sent }: Change, value: string): Work {
  const selections = omitting(work.selections, key)
  if (value !== sent) return { ...work, selections, edits: { ...work.edits, [key]: value } }
  return { ...work, selections, edits: omitting(work.edits, key), mergedWith: omitting(work.mergedWith, key) }
}

export function withMerge(work: Work, change: Change, merged: string): Work {
  const next = withEdit(work, change, merged)
  return { ...next, mergedWith: { ...next.mergedWith, [change.key]: change.current?.source.id } }
}

export function withIncluded(work: Work, key: SettingKey, isIncluded: boolean): Work {
  const others = work.leftOut.filter((each) => each !== key)
  return { ...work, leftOut: isIncluded ? others : [...others, key] }
}

/**
 * The diff to draw for a text, or null where there are not two texts to compare. If the current text has changed
 * since changes were picked, the picked text stays, as an edit: what was left out never comes back unasked.
 */
export function selectionOf(work: Work, change: Change): Selection | null {
  const [before, toSign] = [change.current?.value ?? null, valueToSign(work, change)]
  if (before === null || toSign === null) return null
  const saved = work.selections[change.key]
  const selection = saved?.before === before ? saved : { before, after: toSign, leftOut: [] }
  if (!work.leftOut.includes(change.key)) return selection
  return { ...selection, leftOut: Array.from({ length: changeCount(before, selection.after) }, (_, i) => i + 1) }
}

export function withSelection(work: Work, action: Review['action'], change: Change, selection: Selection): Work {
  const { before, after, leftOut } = selection
  // With every change left out, the setting is left out, so that the current text is not signed as a new version.
  if (action !== 'create' && leftOut.length === changeCount(before, after))
    return withIncluded(withEdit(work, change, after), change.key, false)
  const next = withIncluded(withEdit(work, change, textWithout(before, after, leftOut)), change.key, true)
  return leftOut.length === 0 ? next : { ...next, selections: { ...next.selections, [change.key]: selection } }
}
