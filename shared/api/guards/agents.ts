import * as z from 'zod/mini'
import type { AgentCalls } from '../agents'
import { hex64, noArgs, settingKey, shortText, typedText, type Guards } from './shapes'

const change = {
  agent: shortText,
  values: z.partialRecord(settingKey, z.optional(z.nullable(typedText))),
  origin: z.union([
    z.strictObject({ kind: z.enum(['edit', 'baseline']) }),
    z.strictObject({ kind: z.literal('restore'), version: hex64 }),
  ]),
}

export const agentGuards: Guards<AgentCalls> = {
  agents: noArgs,
  agent: z.strictObject({ key: shortText }),
  previewChange: z.strictObject(change),
  signChange: z.strictObject({ ...change, reason: typedText, basis: typedText, confirmed: z.boolean() }),
  inviteAgent: z.strictObject({ name: typedText, prompt: typedText, relay: z.optional(shortText) }),
  invite: z.strictObject({ agent: hex64, relay: z.optional(shortText) }),
  attest: z.strictObject({ publicKey: typedText, name: typedText, prompt: z.optional(typedText) }),
  revoke: z.strictObject({ agent: hex64, replace: z.boolean() }),
  mute: z.strictObject({ pubkey: hex64, muted: z.boolean() }),
}
