import { canonicalId } from '../../protocol/drafts/channel'
import { nameKey } from '../../protocol/drafts/fields'
import type { DraftPayload } from '../../protocol/drafts/payloads'
import { fileKey, keysOf, nameIn, valuesIn, type DraftRequest } from '../../protocol/drafts/request'
import { keepsEdit } from './keeps-edit'
import { textFact } from './text-facts'

export type SentDraft = {
  id: string
  agent: string
  /** A date in the future counts as the time of arrival, here and in `writtenAtMs`. */
  sentAt: number
  writtenAtMs: number
  /** The draft's own date, whatever it is. */
  datedAt: number
  payload: DraftPayload
}

/** `older` is newest first. */
export type Stack<Sent> = { newest: Sent; older: Sent[] }

/** The text of a file that a draft was written against, where it is known. */
export type BaseOf = (draft: SentDraft) => string | undefined

const ownTimeMs = ({ payload }: SentDraft): number => Date.parse(payload.timestamp) || 0

/** The payload's finer time orders drafts that were signed in the same second. */
export const newestDraftFirst = (a: SentDraft, b: SentDraft): number =>
  b.sentAt - a.sentAt ||
  b.writtenAtMs - a.writtenAtMs ||
  b.datedAt - a.datedAt ||
  ownTimeMs(b) - ownTimeMs(a) ||
  (a.id < b.id ? -1 : 1)

function topicOf(request: DraftRequest): string {
  switch (request.action) {
    case 'create':
    case 'update':
      return nameKey(nameIn(request) ?? '')
    case 'file':
      return request.path
  }
}

/** Only drafts with the same subject can be revisions of each other. */
export function subjectOf({ agent, payload: { channelId, request } }: SentDraft): string {
  return JSON.stringify([agent, request.action, canonicalId(channelId).toLowerCase(), topicOf(request)])
}

function setsAllOf(newer: SentDraft, older: SentDraft): boolean {
  const values = valuesIn(newer.payload.request)
  return keysOf(valuesIn(older.payload.request)).every((key) => values[key] !== undefined)
}

/** Of the drafts below this one in its stack, those that it covers. A file's edits were each found in the next. */
export const coveredBy = (draft: SentDraft, below: SentDraft[]): SentDraft[] =>
  below.filter((older) => setsAllOf(draft, older))

/** Of two drafts with one subject: superseding the older would lose nothing that it proposes. */
function covers(newer: SentDraft, older: SentDraft, baseOf: BaseOf): boolean {
  const [next, earlier] = [newer.payload.request, older.payload.request]
  if (next.action !== 'file' || earlier.action !== 'file') return setsAllOf(newer, older)
  if (next.content === earlier.content) return true
  const base = baseOf(older)
  if (base === undefined || next.content === null || earlier.content === null) return false
  return textFact(earlier, fileKey(earlier.path), keepsEdit, base, earlier.content, next.content)
}

/**
 * Stacks the pending drafts of one subject, each under the newest that covers it. Comparing two edits of a file is
 * slow, so an edit is compared only with the one just after it, which its own stack's newest covers in turn.
 */
export function stackRevisions<Sent extends SentDraft>(drafts: Iterable<Sent>, baseOf: BaseOf): Stack<Sent>[] {
  const stacks: Stack<Sent>[] = []
  let previous: { draft: Sent; stack: Stack<Sent> } | undefined
  for (const draft of [...drafts].sort(newestDraftFirst)) {
    let stack =
      draft.payload.request.action === 'file'
        ? previous && covers(previous.draft, draft, baseOf) && previous.stack
        : stacks.find(({ newest }) => covers(newest, draft, baseOf))
    if (stack) stack.older.push(draft)
    else stacks.push((stack = { newest: draft, older: [] }))
    previous = { draft, stack }
  }
  return stacks
}
