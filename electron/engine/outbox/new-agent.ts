import { generateIdentity } from '../../../shared/protocol/events/signatures'
import type { Store } from '../store/store'
import type { Batch } from './batch'
import { relaysUsedBy } from './routes'

/** The relay that the most agents are on. `like` is an agent whose relay comes first, if it has one. */
export function likeliestRelay(store: Store, urls: string[], like?: string): string | undefined {
  if (urls.length < 2) return urls[0]
  const used = store.settings.agents.flatMap((agent) => relaysUsedBy(store, urls, agent))
  const count = (url: string): number => used.filter((each) => each === url).length
  return (like && relaysUsedBy(store, urls, like)[0]) || urls.toSorted((a, b) => count(b) - count(a))[0]
}

/** Makes a key, whose invite is saved with the batch. Gives its public half. */
export function addInvite(batch: Batch, name: string, relay = ''): string {
  const { secretKey, pubkey } = generateIdentity()
  batch.invites.set(pubkey, { secretKey: Buffer.from(secretKey).toString('hex'), name, relay })
  return pubkey
}
