import { nameKey } from '../../protocol/drafts/fields'
import type { DraftRequest } from '../../protocol/drafts/request'
import { isManaged, realName, unmanaged, type ManagedAgent, type Roster } from './roster'

export type Targeting = {
  /** Undefined until the owner picks one of the candidates. For a new agent it has an empty key. */
  agent: ManagedAgent | undefined
  candidates: ManagedAgent[]
  /** The draft names an agent that nobody is called, while its sender is managed under another name. */
  isMisnamed: boolean
  /** What a create does when its sender is already managed. */
  creates: 'new-agent' | 'replacement' | null
}

export type TargetChoice = { target?: string; replacesSender?: boolean }

export const only = (agent: ManagedAgent, more?: Partial<Targeting>): Targeting => ({
  agent,
  candidates: [],
  isMisnamed: false,
  creates: null,
  ...more,
})

function findNamed(name: string, self: ManagedAgent, roster: Roster, picked?: string): Targeting {
  // A key that takes a revoked one's place takes its name too, but is not what the old one's drafts meant.
  const isFormerSelf = self.isRevoked && nameKey(self.name ?? '') === nameKey(name)
  if (isFormerSelf || !realName(name, self.pubkey)) return only(self)
  const matches = roster.named(name)
  const [first] = matches
  const oneOf = (candidates: ManagedAgent[]): Targeting =>
    only(self, { agent: candidates.find(({ key }) => key === picked), candidates })
  if (!first) {
    const renamed = roster.lastCalled(name)
    if (renamed.includes(self)) return only(self)
    return renamed.length > 0
      ? oneOf([...renamed, self])
      : only(self, { isMisnamed: isManaged(self) && self.name !== null })
  }
  if (matches.length === 1) return only(first)
  // Copies of one persona all change together, so there is nothing to choose between them.
  if (self.persona && matches.includes(self) && matches.every(({ persona }) => persona === self.persona))
    return only(self)
  return oneOf(matches)
}

/** Whom a request changes. An update names its agent, which can be any of the owner's. */
export function findTarget(
  request: DraftRequest,
  sender: string,
  roster: Roster,
  choice: TargetChoice = {},
): Targeting {
  const self = roster.get(sender) ?? unmanaged(sender)
  switch (request.action) {
    case 'file':
      return only(self)
    case 'update':
      return findNamed(request.agentName, self, roster, choice.target)
    case 'create': {
      if (!isManaged(self)) return only(self)
      const isItself =
        self.name === null ||
        nameKey(self.name) === nameKey(request.displayName) ||
        roster.lastCalled(request.displayName).includes(self)
      const isReplaced = choice.replacesSender ?? isItself
      return isReplaced ? only(self, { creates: 'replacement' }) : only(unmanaged(''), { creates: 'new-agent' })
    }
  }
}

/**
 * The `agentPubkey` of an acceptance. A persona with no instance has no key, and the field is required: a sender that
 * is some other managed agent must not take the change for its own, so then the owner's key stands in.
 */
export function changedPubkey(target: ManagedAgent, sender: string, owner: string, roster: Roster): string {
  return target.pubkey || (isManaged(roster.get(sender)) ? owner : sender)
}
