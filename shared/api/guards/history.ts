import * as z from 'zod/mini'
import { OUTCOMES } from '../../review/history/entry'
import { PAGE_LIMIT, QUERY_LIMIT, type HistoryCalls } from '../history'
import { hex64, noArgs, settingKey, shortText, type Guards } from './shapes'

const version = { agent: shortText, version: hex64 }
const filter = z.strictObject({
  text: z.string().check(z.maxLength(QUERY_LIMIT)),
  agent: z.nullable(shortText),
  outcome: z.nullable(z.enum([...OUTCOMES, 'conflict', 'own-change'])),
  from: z.nullable(z.int()),
  until: z.nullable(z.int()),
})

export const historyGuards: Guards<HistoryCalls> = {
  searchHistory: z.strictObject({
    filter,
    offset: z.int().check(z.gte(0)),
    limit: z.int().check(z.gte(0), z.lte(PAGE_LIMIT)),
    round: z.optional(z.int()),
  }),
  historyEntry: z.strictObject({ id: hex64 }),
  historyAgents: noArgs,
  agentVersions: z.strictObject({ agent: shortText }),
  agentValues: z.strictObject({ ...version, key: z.optional(settingKey) }),
  versionWords: z.strictObject({ ...version, key: z.optional(settingKey) }),
  agentBlame: z.strictObject({ ...version, key: settingKey }),
  cancelTransfer: noArgs,
  exportArchive: noArgs,
  exportReport: z.strictObject({ filter }),
  importArchive: noArgs,
  verifyArchive: noArgs,
}
