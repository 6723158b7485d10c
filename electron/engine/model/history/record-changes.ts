import { INSTANCE_KIND, PERSONA_KIND, personaIdOf, personaSlug } from '../../../../shared/review/agents/buzz-records'
import { Roster, type ManagedAgent } from '../../../../shared/review/agents/roster'
import type { Store } from '../../store/store'

/** `agent` is what the Buzz records alone said just after the change. */
export type RecordChange = { id: string; at: number; agent: ManagedAgent | undefined }

/** Each time that a Buzz record bearing on this agent was written or deleted, oldest first. */
export function recordChanges(
  { history, records }: Pick<Store, 'history' | 'records'>,
  owner: string,
  key: string,
): RecordChange[] {
  const address = (kind: number, slug: string): string => `${kind}:${owner}:${slug}`
  const instance = address(INSTANCE_KIND, key)
  const personaIds = history.recordChanges(instance, owner).flatMap(({ at }) => {
    const record = records.versionAt(instance, at)
    return (record && personaIdOf(record)) ?? []
  })
  const slugs = [key.replace(/^persona:/, ''), ...personaIds, ...personaIds.map(personaSlug)]
  const addresses = [instance, ...new Set(slugs.map((slug) => address(PERSONA_KIND, slug)))]
  const changes = addresses
    .flatMap((each) => history.recordChanges(each, owner))
    .sort((a, b) => a.at - b.at || (a.id < b.id ? -1 : 1))
  return [...new Map(changes.map((change) => [change.at, change])).values()].map(({ id, at }) => {
    const standing = addresses.flatMap((each) => records.versionAt(each, at) ?? [])
    return { id, at, agent: new Roster({ records: standing }).get(key) }
  })
}
