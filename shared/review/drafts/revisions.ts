import { addTo } from '../../protocol/base/collections'
import { fieldsOf, nameIn, nameKey } from '../../protocol/drafts/fields'
import type { DraftPayload } from '../../protocol/drafts/payloads'

export type SentDraft = { id: string; agent: string; sentAt: number; payload: DraftPayload }
/** `older` is newest first. */
export type Stack<Draft> = { newest: Draft; older: Draft[] }

const writtenAt = ({ payload }: SentDraft): number => Date.parse(payload.timestamp) || 0

/** The payload's finer time orders drafts that were signed in the same second. */
export const newestDraftFirst = (a: SentDraft, b: SentDraft): number =>
  b.sentAt - a.sentAt || writtenAt(b) - writtenAt(a) || (a.id < b.id ? -1 : 1)

const requestOf = ({ agent, payload }: SentDraft): string => agent + payload.requestId

/** Buzz's CLI passes the channel on as typed, with or without capitals and hyphens. */
const subjectOf = ({ agent, payload: { action, channelId, request } }: SentDraft): string =>
  JSON.stringify([agent, action, channelId.toLowerCase().replaceAll('-', ''), nameKey(nameIn(request))])

const setsAllOf = (newer: SentDraft, older: SentDraft): boolean =>
  fieldsOf(older.payload.request).every((field) => newer.payload.request[field] !== undefined)

export const replaces = (newer: SentDraft, older: SentDraft): boolean =>
  requestOf(newer) === requestOf(older) || (subjectOf(newer) === subjectOf(older) && setsAllOf(newer, older))

/** Stacks each pending draft under the newest one that replaces it. The stacks come newest first. */
export function stackRevisions<Draft extends SentDraft>(drafts: readonly Draft[]): Stack<Draft>[] {
  const stacks: Stack<Draft>[] = []
  const byRequest = new Map<string, Stack<Draft>>()
  const bySubject = new Map<string, Stack<Draft>[]>()
  for (const draft of drafts.toSorted(newestDraftFirst)) {
    const subject = subjectOf(draft)
    let stack =
      byRequest.get(requestOf(draft)) ?? bySubject.get(subject)?.find(({ newest }) => setsAllOf(newest, draft))
    if (stack) stack.older.push(draft)
    else {
      stack = { newest: draft, older: [] }
      stacks.push(stack)
      addTo(bySubject, subject, stack)
    }
    byRequest.set(requestOf(draft), stack)
  }
  return stacks
}
