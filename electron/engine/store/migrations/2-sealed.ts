// The part of format 2 that SQL cannot do, since it needs the owner's key.
import type { Note } from '../../../../shared/protocol/control/notes'
import { parseApplied } from '../../../../shared/protocol/drafts/request'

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

/** A decision as format 2 has it. `undoMs` is the time that the owner had to undo it. */
export function upgradeDecision(stored: object, serial: number, undoMs: number): object {
  const { draftId, sender, decidedAtMs, stackedUnder, report, payload, reviewed, ...same } = stored as FirstFormat
  return {
    ...same,
    kind: 'verdict',
    id: draftId,
    agent: sender,
    serial,
    undoUntilMs: decidedAtMs + undoMs,
    follows: stackedUnder,
    payload: { ...payload, applied: tagged(payload.applied) },
    reviewed: reviewed && { ...reviewed, request: tagged(reviewed.request) },
    leftToDo: report.filter((line) => !WRITTEN.test(line)),
    records: report.flatMap((line) => WRITTEN.exec(line)?.slice(1) ?? []).map((what) => ({ what, isWritten: true })),
  }
}

/** Format 1 kept these facts on one computer. As notes they reach the others, below any that was made there since. */
export function notesFor(agent: string, facts: { added?: { name: string | null }; isMuted?: boolean }): Note[] {
  const added: Note[] = facts.added ? [{ agent, order: 0, fact: 'added', name: facts.added.name }] : []
  return facts.isMuted ? [...added, { agent, order: 0, fact: 'muted', isMuted: true }] : added
}
