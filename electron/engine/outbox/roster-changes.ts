import type { Attested } from '../../../shared/api/agents'
import { fail, ok, type Result } from '../../../shared/protocol/base/result'
import { encodeInvite } from '../../../shared/protocol/control/invite'
import { attest } from '../../../shared/protocol/drafts/attestation'
import { FIELDS } from '../../../shared/protocol/drafts/fields'
import { keysOf, type SettingValues } from '../../../shared/protocol/drafts/request'
import { parsePublicKey } from '../../../shared/protocol/events/keys'
import { isPublicKey } from '../../../shared/protocol/events/signatures'
import type { Signer } from '../../../shared/protocol/events/signer'
import { knownKeys, noSettings, sourceIds } from '../../../shared/protocol/settings/fold'
import { currentOf, unmanaged, type ManagedAgent } from '../../../shared/review/agents/roster'
import { valueProblem } from '../../../shared/review/drafts/edits'
import type { Model } from '../model/examination'
import { saving } from '../store/saving'
import { Batch } from './batch'
import { addInvite, likeliestRelay } from './new-agent'
import { addChange, newChangeId } from './own-change'
import { signNote } from './signing'

/** A draft can hold only "owner-only" or "anyone", so an agent with a Buzz allowlist gets the narrower. */
function valuesOf(agent: ManagedAgent): SettingValues {
  const values = [...new Set([...FIELDS, ...knownKeys(agent.settings)])].map((key) => [
    key,
    currentOf(agent, key)?.value,
  ])
  const kept: SettingValues = Object.fromEntries(values.filter(([, value]) => typeof value === 'string'))
  return kept.respondTo === 'allowlist' ? { ...kept, respondTo: 'owner-only' } : kept
}

const firstProblem = (values: SettingValues): string | undefined =>
  keysOf(values)
    .map((key) => valueProblem(key, values[key] ?? null))
    .find(Boolean)

/** Who the owner's agents are: adding, inviting, muting and revoking them. */
export class RosterChanges {
  constructor(
    readonly model: Model,
    readonly signer: Signer,
    readonly relayUrls: () => string[],
  ) {}

  inviteAgent(typed: { name: string; prompt: string; relay?: string }): Result<{ pubkey: string; invite: string }> {
    const { store, rosters } = this.model
    const name = typed.name.trim()
    const values = { displayName: name, ...(typed.prompt.trim() && { systemPrompt: typed.prompt }) }
    const relay = this.#relayFor(typed.relay)
    if (!relay.ok) return relay
    if (rosters.expected.named(name).length > 0)
      return fail(`You already have an agent called ${name}. Pick another name.`)

    // The invite is shown at once, and cannot be taken back from whoever copies it, so there is no time to undo.
    const batch = new Batch(store, 0)
    const pubkey = addInvite(batch, name, relay.value)
    const change = { agent: unmanaged(pubkey), values, origin: { kind: 'invite' } } as const
    const problem = firstProblem(values) ?? addChange(batch, rosters.expected, change)
    if (problem) return fail(problem)
    const saved = batch.save(() => signNote(store, this.signer, { agent: pubkey, fact: 'added', name }))
    const invite = saved.ok ? this.invite(pubkey) : saved
    return invite.ok ? ok({ pubkey, invite: invite.value.invite }) : invite
  }

  invite(agent: string, chosenRelay?: string): Result<{ invite: string; relay: string }> {
    const { store, rosters } = this.model
    const kept = store.invites.get(agent)
    if (!kept)
      return fail('This invite has been used, or was made on another computer. Replace the key to get a new one.')
    const relay = this.#relayFor(chosenRelay ?? this.relayUrls().find((url) => url === kept.relay))
    if (!relay.ok) return relay
    const name = rosters.expected.get(agent)?.name ?? kept.name
    const keys = { secretKey: Buffer.from(kept.secretKey, 'hex'), authTag: attest(this.signer, agent) }
    return ok({ invite: encodeInvite({ relay: relay.value, name, ...keys }), relay: relay.value })
  }

  attest(typed: { publicKey: string; name: string; prompt?: string }): Result<Attested> {
    const { store, rosters } = this.model
    const parsed = parsePublicKey(typed.publicKey)
    if (!parsed.ok) return parsed
    const agent = parsed.value
    if (agent === this.signer.pubkey) return fail("This is your own key. Give the agent's public key.")
    if (!isPublicKey(agent)) return fail('No key pair has this public key. Check it for a typo.')
    if (store.senders.trust(agent) === 'revoked')
      return fail('You revoked this key, which is final. The agent needs a new one.')

    const known = rosters.expected.get(agent)
    const name = typed.name.trim() || (store.senders.all.get(agent)?.added?.name ?? null)
    const values = typed.prompt?.trim() ? { systemPrompt: typed.prompt } : {}
    if (keysOf(values).length > 0 && currentOf(known, 'systemPrompt'))
      return fail('This agent already has a prompt. Change it on its page, where you see the difference.')
    const batch = new Batch(store)
    const change = { agent: { ...(known ?? unmanaged(agent)), name: known?.name ?? name }, values }
    const problem =
      firstProblem({ ...values, displayName: name ?? undefined }) ??
      addChange(batch, rosters.expected, { ...change, origin: { kind: 'baseline' } })
    const saved = problem
      ? fail(problem)
      : batch.save(() => signNote(store, this.signer, { agent, fact: 'added', name }))
    return saved.ok
      ? ok({ pubkey: agent, relayUrls: this.relayUrls(), authTag: JSON.stringify(attest(this.signer, agent)) })
      : saved
  }

  mute(agent: string, isMuted: boolean): void {
    const { store } = this.model
    const saved = saving('The change', () =>
      store.write(() => signNote(store, this.signer, { agent, fact: 'muted', isMuted })),
    )
    if (!saved.ok) throw new Error(saved.error)
  }

  revoke(pubkey: string, shouldReplace: boolean): Result<{ batch: number; replacedBy: string | null }> {
    const { store, rosters } = this.model
    if (pubkey === this.signer.pubkey || !isPublicKey(pubkey)) return fail("This is not an agent's key.")
    const agent = rosters.expected.get(pubkey) ?? unmanaged(pubkey)
    const revocations = [
      ...store.decisions.revocations.filter((each) => each.agent === pubkey),
      store.senders.all.get(pubkey)?.revoked,
    ].filter((each) => each !== undefined)
    if (revocations.length > 0 && !shouldReplace) return fail('This key is already revoked.')
    if (revocations.some((each) => each.replacedBy && rosters.expected.get(each.replacedBy)))
      return fail('This key has already been replaced. For another invite, replace the key that took its place.')

    const batch = new Batch(store)
    const name = agent.name ?? 'Unnamed agent'
    const replacedBy = shouldReplace
      ? addInvite(batch, name, likeliestRelay(store, this.relayUrls(), pubkey))
      : undefined
    batch.addRevocation({ id: newChangeId(), agent: pubkey, name, replacedBy })
    const problem =
      replacedBy &&
      addChange(batch, rosters.expected, {
        agent: unmanaged(replacedBy),
        values: { ...valuesOf(agent), displayName: name },
        origin: { kind: 'new-key', replaces: pubkey },
        isNewAgent: true,
        copiedFrom: [agent.settings, store.settings.of(pubkey) ?? noSettings()].flatMap(sourceIds),
      })
    const saved = problem ? fail(problem) : batch.save()
    return saved.ok ? ok({ batch: saved.value, replacedBy: replacedBy ?? null }) : saved
  }

  #relayFor(chosen?: string): Result<string> {
    const urls = this.relayUrls()
    const url = chosen ?? likeliestRelay(this.model.store, urls)
    return url && urls.includes(url)
      ? ok(url)
      : fail('An invite needs one of your relays. Add or start one in Settings.')
  }
}
