import { signerOf } from '../../../shared/protocol/events/signer'
import { groupBy } from '../../../shared/protocol/base/collections'
import { attest } from '../../../shared/protocol/drafts/attestation'
import { FIELD_LIMITS, FIELDS } from '../../../shared/protocol/drafts/fields'
import type { AgentDetail, AgentSummary, Attested, Person } from '../../../shared/api/inbox'
import { parsePublicKey } from '../../../shared/protocol/events/keys'
import { isPublicKey } from '../../../shared/protocol/events/signatures'
import { fail, type Result } from '../../../shared/protocol/base/result'
import { allowlistIn } from '../../../shared/review/agents/buzz-records'
import type { Stack } from '../../../shared/review/drafts/revisions'
import type { ManagedAgent } from '../../../shared/review/agents/roster'
import { findTarget } from '../../../shared/review/agents/target'
import { codePointCount } from '../../../shared/protocol/base/text'
import { saving } from '../outbox/outbox'
import type { Store } from '../store/store'
import type { Inbox, PendingDraft } from './inbox'
import { shownValue } from './review'
import { senderOf } from './situation'

/** A stranger's draft does not count against the agent that it names. */
function pendingByTarget({ view, rosters, store }: Inbox): Map<string, Stack<PendingDraft>[]> {
  const verified = view.stacks.filter(({ newest }) => store.senders.trust(newest.agent) !== 'unverified')
  return groupBy(
    verified,
    ({ newest }) => findTarget(newest.payload.request, newest.agent, rosters.expected).agent?.key ?? newest.agent,
  )
}

function summarise(inbox: Inbox, agent: ManagedAgent, stacks: Stack<PendingDraft>[] = []): AgentSummary {
  const { key, pubkey, origin } = agent
  const { name, muted } = senderOf(inbox.store, inbox.rosters.expected, pubkey)
  const times = Object.values(agent.values).map((current) => shownValue(inbox, current).source.at)
  const pending = stacks.reduce((count, { older }) => count + 1 + older.length, 0)
  return {
    key,
    pubkey,
    name: agent.name ?? name,
    origin,
    muted,
    pending,
    changedAt: times.length > 0 ? Math.max(...times) : null,
  }
}

export function listAgents(inbox: Inbox): AgentSummary[] {
  const pending = pendingByTarget(inbox)
  const { compare } = new Intl.Collator(undefined, { numeric: true })
  return inbox.rosters.expected.agents
    .map((agent) => summarise(inbox, agent, pending.get(agent.key)))
    .sort((a, b) => compare(a.name ?? a.key, b.name ?? b.key))
}

export function describeAgent(inbox: Inbox, key: string): AgentDetail | null {
  const roster = inbox.rosters.expected
  const agent = roster.get(key)
  if (!agent) return null
  const stacks = pendingByTarget(inbox).get(key) ?? []
  const person = (pubkey: string): Person => ({ pubkey, name: senderOf(inbox.store, roster, pubkey).name })
  const record = agent.instance ?? agent.persona
  return {
    ...summarise(inbox, agent, stacks),
    configuration: Object.fromEntries(
      FIELDS.flatMap((field) => (agent.values[field] ? [[field, shownValue(inbox, agent.values[field])]] : [])),
    ),
    allowlist: record && agent.values.respondTo?.value === 'allowlist' ? allowlistIn(record).map(person) : [],
    sharesPersonaWith: roster.siblingsOf(agent).map(({ pubkey }) => person(pubkey)),
    pendingDrafts: inbox.rows(stacks),
  }
}

export function addAgent(
  { owner, senders }: Store,
  typedKey: string,
  typedName: string,
  relayUrls: string[],
): Result<Attested> {
  const parsed = parsePublicKey(typedKey)
  if (!parsed.ok) return parsed
  const pubkey = parsed.value
  const name = typedName.trim()
  if (pubkey === owner.pubkey) return fail("This is your own key. Give the agent's public key.")
  if (!isPublicKey(pubkey)) return fail('No key pair has this public key. Check it for a typo.')
  if (codePointCount(name) > FIELD_LIMITS.displayName)
    return fail(`A name has at most ${FIELD_LIMITS.displayName} characters.`)
  return saving('The agent', () => {
    senders.update(pubkey, {
      isAttested: true,
      added: { name: name || (senders.all.get(pubkey)?.added?.name ?? null) },
    })
    return { pubkey, relayUrls, authTag: JSON.stringify(attest(signerOf(owner), pubkey)) }
  })
}
