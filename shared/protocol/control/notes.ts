import { hex } from '@scure/base'
import { encrypt } from 'nostr-tools/nip44'
import { isRecord } from '../base/json'
import { fail, ok, type Result } from '../base/result'
import { openJson } from '../drafts/sealing'
import { isHex64, type NostrEvent } from '../events/event'
import { shortenedName } from '../events/profile'
import { isPublicKey, sha256Hex } from '../events/signatures'
import type { Signer } from '../events/signer'
import { APP_DATA_KIND, purposeOf, SLOT_PREFIXES, slotOf } from './app-data'

/** What the owner says about an agent, apart from its settings. Of two notes on one fact, the higher `order` stands. */
export type Note = { agent: string; order: number } & (
  | { fact: 'added'; name: string | null }
  | { fact: 'muted'; isMuted: boolean }
  /** Permanent. */
  | { fact: 'revoked'; replacedBy?: string }
)

export const revocationSlot = (agent: string): string => SLOT_PREFIXES.revocation + agent

/** The key that an event would revoke, if its author is that key's owner. A relay needs nothing more. */
export function revokedKey(event: Pick<NostrEvent, 'kind' | 'tags'>): string | undefined {
  const agent = purposeOf(event) === 'revocation' && slotOf(event).slice(SLOT_PREFIXES.revocation.length)
  return isHex64(agent) ? agent : undefined
}

/** The agent and the relay must be able to read a revocation. The other notes do not even show whom they are about. */
export function noteSlot({ agent, fact }: Pick<Note, 'agent' | 'fact'>, owner: Signer): string {
  if (fact === 'revoked') return revocationSlot(agent)
  return SLOT_PREFIXES.note + sha256Hex(`${hex.encode(owner.keyWith(owner.pubkey))}:${fact}:${agent}`)
}

export function sealNote(note: Note, owner: Signer, at?: number): NostrEvent {
  const isRevocation = note.fact === 'revoked'
  const tags = [['d', noteSlot(note, owner)], ...(isRevocation ? [['p', note.agent]] : [])]
  const content = encrypt(
    JSON.stringify({ version: 1, ...note }),
    owner.keyWith(isRevocation ? note.agent : owner.pubkey),
  )
  return owner.sign({ kind: APP_DATA_KIND, tags, content, created_at: at })
}

export function parseNote(json: unknown): Result<Note> {
  if (!isRecord(json) || json.version !== 1) return fail('the note is not of version 1')
  const { agent, order, fact, name, isMuted, replacedBy } = json
  if (!isHex64(agent) || typeof order !== 'number' || !Number.isSafeInteger(order))
    return fail('the note lacks its agent or its order')
  if (fact === 'added') return ok({ agent, order, fact, name: typeof name === 'string' ? shortenedName(name) : null })
  if (fact === 'muted') return ok({ agent, order, fact, isMuted: isMuted === true })
  if (fact === 'revoked') return ok({ agent, order, fact, ...(isHex64(replacedBy) && { replacedBy }) })
  return fail('the note states a fact that this release does not know')
}

/** For the owner, or the agent that a revocation names. The caller has checked that the owner signed the event. */
export function openNote(event: NostrEvent, reader: Pick<Signer, 'pubkey' | 'keyWith'>): Result<Note> {
  const revoked = revokedKey(event)
  if (revoked ? !isPublicKey(revoked) : purposeOf(event) !== 'note') return fail('the event is not a note')
  const json = openJson(event.content, reader.keyWith(revoked && revoked !== reader.pubkey ? revoked : event.pubkey))
  const note = json.ok ? parseNote(json.value) : json
  if (!note.ok) return note
  const isAsTagged = revoked === (note.value.fact === 'revoked' ? note.value.agent : undefined)
  return isAsTagged ? note : fail('the note says something other than its `d` tag')
}
