import * as z from 'zod/mini'
import type { ArgsOf } from '../calls'
import { OUTCOMES, PAGE_LIMIT, QUERY_LIMIT, type HistoryCalls } from '../history'

const nothing = z.strictObject({})
const hex = z.string().check(z.regex(/^[0-9a-f]{64}$/))
const agent = z.string().check(z.maxLength(1000))
const version = z.strictObject({ agent, version: hex })
const filter = z.strictObject({
  text: z.string().check(z.maxLength(QUERY_LIMIT)),
  agent: z.nullable(agent),
  outcome: z.nullable(z.enum([...OUTCOMES, 'conflict'])),
  from: z.nullable(z.int()),
  until: z.nullable(z.int()),
})

export const historyGuards: { [Name in keyof HistoryCalls]: z.ZodMiniType<ArgsOf<HistoryCalls[Name]>> } = {
  searchHistory: z.strictObject({
    filter,
    offset: z.int().check(z.gte(0)),
    limit: z.int().check(z.gte(0), z.lte(PAGE_LIMIT)),
    round: z.optional(z.int()),
  }),
  historyEntry: z.strictObject({ id: hex }),
  historyAgents: nothing,
  agentVersions: z.strictObject({ agent }),
  agentValues: version,
  agentBlame: version,
  cancelTransfer: nothing,
  exportArchive: nothing,
  exportReport: z.strictObject({ filter }),
  importArchive: nothing,
}
