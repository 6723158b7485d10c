// The part of format 2 that SQL cannot do, since it needs the owner's key.
import { sealNote, type Note } from '../../../shared/protocol/control/notes'
import { isAttestedBy } from '../../../shared/protocol/drafts/attestation'
import { parseApplied } from '../../../shared/protocol/drafts/request'
import type { Signer } from '../../../shared/protocol/events/signer'
import type { ChatTables } from './chat'
import { UNDO_MS, type Decision } from './decision'
import type { Decisions } from './decisions'
import type { Notes } from './notes'
import type { Profile, Profiles } from './profiles'
import type { SenderFacts, Senders } from './senders'

type Tables = { decisions: Decisions; senders: Senders; profiles: Profiles; notes: Notes; chat: ChatTables }

type FirstFormat = {
  draftId: string
  sender: string
  decidedAtMs: number
  stackedUnder?: string
  report: string[]
  payload: { applied?: unknown }
  reviewed?: { request: unknown }
}

const WRITTEN = /^Wrote (.*)\.$/s

function tagged(body: unknown): unknown {
  const request = parseApplied(body)
  return request.ok ? request.value : undefined
}

function upgradeDecision(stored: object, serial: number): object {
  const { draftId, sender, decidedAtMs, stackedUnder, report, payload, reviewed, ...same } = stored as FirstFormat
  return {
    ...same,
    kind: 'verdict',
    id: draftId,
    agent: sender,
    serial,
    undoUntilMs: decidedAtMs + UNDO_MS,
    follows: stackedUnder,
    payload: { ...payload, applied: tagged(payload.applied) },
    reviewed: reviewed && { ...reviewed, request: tagged(reviewed.request) },
    leftToDo: report.filter((line) => !WRITTEN.test(line)),
    records: report.flatMap((line) => WRITTEN.exec(line)?.slice(1) ?? []).map((what) => ({ what, isWritten: true })),
  }
}

/** Format 1 kept these facts on one computer. As notes they reach the others, below any that was made there since. */
function notesFor(agent: string, facts: SenderFacts): Note[] {
  const added: Note[] = facts.added ? [{ agent, order: 0, fact: 'added', name: facts.added.name }] : []
  return facts.isMuted ? [...added, { agent, order: 0, fact: 'muted', isMuted: true }] : added
}

/** It finds nothing to do in a file that is up to date. */
export function upgradeSealed({ decisions, senders, profiles, notes, chat }: Tables, signer: Signer): void {
  for (const [serial, id] of decisions.table.keys.entries()) {
    const stored: object = decisions.get(id) ?? {}
    if (!('kind' in stored)) decisions.table.set(id, upgradeDecision(stored, serial) as Decision)
  }
  for (const [pubkey, { profile }] of senders.all as ReadonlyMap<string, { profile?: Profile }>) {
    if (!profile) continue
    profiles.table.set(pubkey, profile)
    senders.update(pubkey, { profile: undefined } as SenderFacts)
  }
  for (const event of chat.takeProfiles()) profiles.add(event, isAttestedBy(event, signer.pubkey))
  if (notes.table.size > 0) return
  for (const note of [...senders.all].flatMap(([agent, facts]) => notesFor(agent, facts)))
    notes.add(sealNote(note, signer), note, [])
}
