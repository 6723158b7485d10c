import { fieldsOf, nameIn, REASON_LIMIT } from '../../../shared/protocol/drafts/fields'
import type { ResolutionPayload } from '../../../shared/protocol/drafts/payloads'
import { serialiseResolution } from '../../../shared/protocol/drafts/sealing'
import type { Decided, DecisionRequest } from '../../../shared/api/inbox'
import { fail, ok, type Result } from '../../../shared/protocol/base/result'
import { recordName } from '../../../shared/review/agents/buzz-records'
import { reasonToSend } from '../../../shared/review/drafts/edits'
import { leftToDo } from '../../../shared/review/drafts/effects'
import type { SentDraft } from '../../../shared/review/drafts/revisions'
import { codePointCount } from '../../../shared/protocol/base/text'
import type { Inbox } from '../model/inbox'
import { examine, type Examined } from '../model/review'
import { isStillShown, seenValues } from '../model/situation'
import type { Decision, Reviewed } from './decision'
import { saving } from './outbox'

type Choice = DecisionRequest['drafts'][number]

const NOT_PENDING = {
  deciding: 'You have already decided this draft.',
  resolved: 'This draft has already been answered.',
  'reused-id': 'Another draft with the same requestId has already been answered.',
  withdrawn: 'This draft was withdrawn.',
  expired: 'This draft has expired.',
}

function whyNotAccept({ review }: Examined, choice: Choice, isConfirmed: boolean): string | undefined {
  if (review.blockers.length > 0) return review.blockers.join(' ')
  if (!isStillShown(choice.basis, review.basis))
    return 'The current value or the risks changed while you were reading. Look again.'
  return review.risks.length > 0 && !isConfirmed ? 'It carries a risk: open it, and confirm it on its own.' : undefined
}

function reviewedIn({ situation, review }: Examined): Reviewed {
  const { request, agent } = situation
  const personaName = agent?.persona && recordName(agent.persona)
  return {
    request,
    targetKey: agent?.key ?? '',
    personaName,
    seen: seenValues(situation),
    risks: review.risks.map(({ kind }) => kind),
  }
}

function payloadProblem(payload: ResolutionPayload, typedReason: string): string | undefined {
  const length = codePointCount(payload.reason ?? '')
  const room = REASON_LIMIT - (length - codePointCount(typedReason.trim()))
  if (length > REASON_LIMIT)
    return `The reason has ${codePointCount(typedReason.trim())} characters, and the limit is ${room}${payload.applied ? ' with edits' : ''}.`
  const text = serialiseResolution(payload)
  return text.ok ? undefined : `It cannot be sent: ${text.error}.`
}

/** Checks a decision against what the owner was shown, and puts it in the outbox. */
export function decide(inbox: Inbox, { verdict, reason, confirmed, drafts }: DecisionRequest): Result<Decided> {
  const { outbox } = inbox
  const decidedAtMs = Date.now()
  const timestamp = new Date(decidedAtMs).toISOString()
  const batch = outbox.all.reduce((next, decision) => Math.max(next, decision.batch + 1), decidedAtMs)
  const decisions = new Map<string, Decision>()
  const changedFields = new Set<string>()

  const plain = ({ payload }: SentDraft, status: ResolutionPayload['status'], why?: string): ResolutionPayload => ({
    version: 1,
    requestId: payload.requestId,
    status,
    timestamp,
    reason: why,
  })
  const put = ({ id, agent, payload: sent }: SentDraft, payload: ResolutionPayload, more: Partial<Decision>): void => {
    const unsent = {
      state: 'waiting' as const,
      detail: null,
      report: [],
      signedIds: [],
      confirmedBy: [],
      refusedBy: {},
    }
    decisions.set(id, {
      draftId: id,
      sender: agent,
      name: nameIn(sent.request),
      batch,
      decidedAtMs,
      payload,
      ...unsent,
      ...more,
    })
  }

  function take(choice: Choice, examined: Examined): string | undefined {
    const { review, draft, situation } = examined
    if (review.state !== 'pending') return NOT_PENDING[review.state]
    if (decisions.has(draft.id)) return NOT_PENDING.deciding
    const isAccept = verdict === 'accepted'
    const fields = isAccept ? fieldsOf(situation.request).map((field) => `${situation.agent?.key} ${field}`) : []
    const payload = isAccept
      ? examined.acceptance(reason, timestamp)
      : plain(draft, verdict, reasonToSend(reason, false))
    const problem =
      (isAccept ? whyNotAccept(examined, choice, confirmed && drafts.length === 1) : undefined) ??
      payloadProblem(payload, reason)
    if (problem) return problem
    if (fields.some((field) => changedFields.has(field)))
      return 'Another selected draft changes the same field of this agent.'

    for (const field of fields) changedFields.add(field)
    put(draft, payload, isAccept ? { reviewed: reviewedIn(examined), report: leftToDo(situation) } : {})
    const shown = new Set(choice.older)
    const superseded = new Set(review.older.map(({ id }) => id).filter((id) => shown.has(id) && !decisions.has(id)))
    for (const older of inbox.view.stackOf.get(draft.id)?.older ?? [])
      if (superseded.has(older.id))
        put(older, plain(older, 'superseded', 'Replaced by a newer draft'), { stackedUnder: draft.id })
    return undefined
  }

  const skipped = drafts.flatMap((choice) => {
    const examined = examine(inbox, choice, false)
    const why = examined ? take(choice, examined) : 'This draft is not known.'
    return why ? [{ id: choice.id, name: examined?.review.name ?? '', why }] : []
  })
  if (drafts.length === 1 && skipped[0]) return fail(skipped[0].why)
  if (decisions.size === 0) return ok({ batch: null, skipped })
  return saving('The decision', () => {
    outbox.add([...decisions.values()])
    return { batch, skipped }
  })
}
