import { isHex64, tagValues, type NostrEvent, type Tag } from '../events/event'
import { fail, ok, type Result } from '../base/result'

export const DRAFT_KIND = 44300
export const RESOLUTION_KIND = 44301
export const DRAFT_KINDS = [DRAFT_KIND, RESOLUTION_KIND]

export type Parties = { owner: string; agent: string }
/** `draftId` is the `e` tag of a resolution, and a draft's own id. */
export type Envelope = Parties & { draftId: string }

/** Version, nonce, the shortest padded message and the MAC. */
const SHORTEST_CIPHERTEXT_BYTES = 99

export const envelopeTags = ({ owner, agent }: Parties): Tag[] => [
  ['p', owner],
  ['p', agent],
  ['agent', agent],
]

/** One character for each byte. `atob` is quicker than a pattern, and lets only white space pass, which the length shows. */
function decodeBase64(text: string): string | undefined {
  const padding = text.endsWith('==') ? 2 : Number(text.endsWith('='))
  try {
    const bytes = atob(text)
    return bytes.length === (text.length / 4) * 3 - padding ? bytes : undefined
  } catch {
    return undefined
  }
}

function ciphertextProblem(content: string): string | undefined {
  if (content === '') return 'must not be empty (NIP-44 ciphertext)'
  if (content.length % 4 !== 0) return 'is not valid base64 (length)'
  const bytes = decodeBase64(content)
  if (bytes === undefined) return 'is not valid base64'
  if (bytes.length < SHORTEST_CIPHERTEXT_BYTES) return 'too short for NIP-44 v2'
  if (bytes.charCodeAt(0) !== 2) return 'is not NIP-44 v2 (expected 0x02 version prefix)'
  return undefined
}

/** The envelope rules of both kinds. The messages are those of Buzz's relay, which clients match on. */
export function readEnvelope(event: NostrEvent): Result<Envelope> {
  if (tagValues(event, 'h').length > 0) return fail('agent-draft event must not have an `h` tag')
  const parties = tagValues(event, 'p')
  if (parties.length !== 2) return fail(`agent-draft event must have exactly two \`p\` tags (got ${parties.length})`)
  if (!parties.every(isHex64)) return fail('agent-draft `p` tag must be 64 lowercase hex chars')
  if (parties[0] === parties[1]) return fail('agent-draft `p` tags must be distinct (owner != agent)')

  const agents = tagValues(event, 'agent')
  const [agent] = agents
  if (agents.length !== 1) return fail(`agent-draft event must have exactly one \`agent\` tag (got ${agents.length})`)
  if (!isHex64(agent)) return fail('agent-draft `agent` tag must be 64 lowercase hex chars')
  const owner = parties.find((party) => party !== agent)
  if (!owner || !parties.includes(agent)) return fail('agent-draft `agent` tag must be one of the `p` tags')

  const problem = ciphertextProblem(event.content)
  if (problem) return fail(`agent-draft content ${problem}`)

  // NIP-AD says that the `agent` tag is the author on both kinds. That holds for drafts alone.
  if (event.kind === DRAFT_KIND)
    return event.pubkey === agent
      ? ok({ owner, agent, draftId: event.id })
      : fail('agent-draft-request event must be authored by the agent (event pubkey == agent tag)')
  if (event.pubkey !== owner)
    return fail('agent-draft-resolution event must be authored by the owner (event pubkey == owner p tag)')
  const targets = tagValues(event, 'e')
  const [draftId] = targets
  if (targets.length !== 1)
    return fail(`agent-draft-resolution event must have exactly one \`e\` tag (got ${targets.length})`)
  if (!isHex64(draftId)) return fail('agent-draft-resolution `e` tag must be 64 lowercase hex chars')
  return ok({ owner, agent, draftId })
}
