import * as z from 'zod/mini'
import { VERDICTS } from '../../protocol/drafts/fields'
import type { InboxCalls } from '../inbox'
import { hex64, listOf, noArgs, settingKey, shortText, typedText, type Guards } from './shapes'

const choice = {
  id: hex64,
  target: z.optional(shortText),
  edits: z.optional(z.partialRecord(settingKey, z.optional(typedText))),
  leftOut: z.optional(listOf(settingKey)),
  replacesSender: z.optional(z.boolean()),
}

const comment = z.strictObject({
  setting: settingKey,
  side: z.enum(['before', 'after']),
  line: z.int().check(z.gte(0)),
  quote: typedText,
  text: typedText,
})

const decision = z.strictObject({
  verdict: z.enum(VERDICTS),
  reason: typedText,
  comments: z.optional(listOf(comment)),
  confirmed: z.boolean(),
  isBulk: z.optional(z.boolean()),
  drafts: listOf(z.strictObject({ ...choice, basis: typedText, older: listOf(hex64) })),
})

export const inboxGuards: Guards<InboxCalls> = {
  review: z.strictObject(choice),
  revision: z.strictObject({ id: hex64 }),
  decide: decision,
  previewDecision: decision,
  undo: z.strictObject({ batch: z.int() }),
  postpone: z.strictObject({ batch: z.int() }),
  dismissDecisions: z.strictObject({ ids: listOf(shortText) }),
  saveWork: z.strictObject({ key: shortText, work: z.nullable(z.string().check(z.maxLength(4_000_000))) }),
  savedWork: z.strictObject({ key: shortText }),
  rejected: noArgs,
  retryRelays: noArgs,
}
