import * as z from 'zod/mini'
import { FIELDS, VERDICTS } from '../../protocol/drafts/fields'
import type { InboxCalls } from '../inbox'
import { hex64, listOf, noArgs, shortText, typedText, type Guards } from './shapes'

const choice = {
  id: hex64,
  target: z.optional(shortText),
  edits: z.optional(z.partialRecord(z.enum(FIELDS), z.optional(typedText))),
}

export const inboxGuards: Guards<InboxCalls> = {
  review: z.strictObject(choice),
  decide: z.strictObject({
    verdict: z.enum(VERDICTS),
    reason: typedText,
    confirmed: z.boolean(),
    drafts: listOf(z.strictObject({ ...choice, basis: typedText, older: listOf(hex64) })),
  }),
  undo: z.strictObject({ batch: z.int() }),
  dismissDecisions: z.strictObject({ draftIds: listOf(hex64) }),
  mute: z.strictObject({ pubkey: hex64, muted: z.boolean() }),
  rejected: noArgs,
  agents: noArgs,
  agent: z.strictObject({ key: shortText }),
  attest: z.strictObject({ publicKey: typedText, name: typedText }),
  retryRelays: noArgs,
}
