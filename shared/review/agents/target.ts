import { nameKey, type DraftRequest } from '../../protocol/drafts/fields'
import type { ManagedAgent, Roster } from './roster'

export type Targeting = {
  /** Undefined until the owner picks one of the candidates. */
  agent: ManagedAgent | undefined
  candidates: ManagedAgent[]
  /** The draft names an agent that nobody is called, while its sender is managed under another name. */
  isMisnamed: boolean
}

export const isManaged = (agent: ManagedAgent | undefined): boolean =>
  agent !== undefined && agent.origin !== 'attested'

/** A create is about its sender. An update names its agent, which can be any of the owner's. */
export function findTarget(request: DraftRequest, sender: string, roster: Roster, picked?: string): Targeting {
  const self: ManagedAgent = roster.get(sender) ?? {
    key: sender,
    pubkey: sender,
    name: null,
    origin: 'attested',
    values: {},
  }
  const only = (agent: ManagedAgent, isMisnamed = false): Targeting => ({ agent, candidates: [], isMisnamed })
  if (request.agentName === undefined) return only(self)

  const matches = roster.named(request.agentName)
  const [first] = matches
  if (!first) return only(self, isManaged(self) && nameKey(self.calledBy ?? '') !== nameKey(request.agentName))
  if (matches.length === 1) return only(first)
  // Copies of one persona all change together, so there is nothing to choose between them.
  if (self.persona && matches.includes(self) && matches.every(({ persona }) => persona === self.persona))
    return only(self)
  return { agent: matches.find(({ key }) => key === picked), candidates: matches, isMisnamed: false }
}

/**
 * The `agentPubkey` of an acceptance. A persona with no instance has no key, and the field is required: a sender that
 * is some other managed agent must not take the change for its own, so then the owner's key stands in.
 */
export function changedPubkey(target: ManagedAgent, sender: string, owner: string, roster: Roster): string {
  return target.pubkey || (isManaged(roster.get(sender)) ? owner : sender)
}
