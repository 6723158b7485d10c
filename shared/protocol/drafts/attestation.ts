import { isHex128, isHex64, type NostrEvent, type Tag } from '../events/event'
import { isSigned, sha256Hex, type Claim } from '../events/signatures'
import type { Signer } from '../events/signer'
import { fail, ok, type Result } from '../base/result'

/** NIP-OA: the owner's signed statement that a key is their agent. */
export type AuthTag = [name: 'auth', owner: string, conditions: string, signature: string]

type Carrier = Partial<Pick<NostrEvent, 'kind' | 'created_at'>>

const CLAUSE = /^(kind=|created_at<|created_at>)(0|[1-9]\d{0,9})$/

const digestOf = (agent: string, conditions: string): string => sha256Hex(`nostr:agent-auth:${agent}:${conditions}`)

export function attest(owner: Signer, agent: string, conditions = ''): AuthTag {
  return ['auth', owner.pubkey, conditions, owner.signDigest(digestOf(agent, conditions))]
}

function clauseProblem(clause: string, { kind, created_at }: Carrier): string | undefined {
  const [, test, digits] = CLAUSE.exec(clause) ?? []
  const bound = Number(digits)
  if (!test || bound > (test === 'kind=' ? 65_535 : 4_294_967_295)) return 'the auth tag has a malformed condition'
  const actual = test === 'kind=' ? kind : created_at
  if (actual === undefined) return undefined
  const holds = test === 'kind=' ? actual === bound : test === 'created_at<' ? actual < bound : actual > bound
  return holds ? undefined : `the auth tag's condition ${clause} does not hold`
}

function claimIn(tag: readonly unknown[], agent: string, carrier: Carrier): Result<Claim> {
  const [name, owner, conditions, signature] = tag
  if (tag.length !== 4 || name !== 'auth' || !isHex64(owner) || typeof conditions !== 'string' || !isHex128(signature))
    return fail('the auth tag is not of the form ["auth", owner, conditions, signature]')
  if (owner === agent) return fail('the auth tag names the agent as its own owner')
  for (const clause of conditions === '' ? [] : conditions.split('&')) {
    const problem = clauseProblem(clause, carrier)
    if (problem) return fail(problem)
  }
  return ok({ id: digestOf(agent, conditions), pubkey: owner, sig: signature })
}

/** Gives the owner's key. Conditions are judged against whichever parts of the carrying event are given. */
export function verifyAuthTag(tag: readonly unknown[], agent: string, carrier: Carrier = {}): Result<string> {
  const claim = claimIn(tag, agent, carrier)
  if (!claim.ok) return claim
  return isSigned(claim.value)
    ? ok(claim.value.pubkey)
    : fail("the auth tag was not signed by its owner for this agent's key")
}

/** An event with two `auth` tags has none that counts. */
export function authTagOf(event: Pick<NostrEvent, 'tags'>): Tag | undefined {
  const tags = event.tags.filter(([name]) => name === 'auth')
  return tags.length === 1 ? tags[0] : undefined
}

/** The signature that is left to check, if all else about the event's `auth` tag says that this owner attested it. */
export function attestationClaimOf(event: NostrEvent, owner: string): Claim | undefined {
  const tag = authTagOf(event)
  const claim = tag?.[1] === owner ? claimIn(tag, event.pubkey, event) : undefined
  return claim?.ok ? claim.value : undefined
}

export function isAttestedBy(event: NostrEvent, owner: string): boolean {
  const claim = attestationClaimOf(event, owner)
  return claim !== undefined && isSigned(claim)
}
