import type { Decided, DecisionRequest, Skipped } from '../../../shared/api/inbox'
import { fail, ok, type Result } from '../../../shared/protocol/base/result'
import { codePointCount, firstCodePoints, grouped } from '../../../shared/protocol/base/text'
import { COMMENT_LIMITS, nameKey, type Verdict } from '../../../shared/protocol/drafts/fields'
import type { Comment, ResolutionPayload } from '../../../shared/protocol/drafts/payloads'
import { keysOf, nameIn, valuesIn } from '../../../shared/protocol/drafts/request'
import { reasonToSend } from '../../../shared/review/drafts/edits'
import { leftToDo } from '../../../shared/review/drafts/effects'
import type { SentDraft } from '../../../shared/review/drafts/revisions'
import { examine, placeOf, type Examination, type Model, type DraftPlace } from '../model/examination'
import { draftName } from '../model/naming'
import { isStillShown } from '../model/situation'
import { Batch, payloadProblem, reviewedIn } from './batch'
import { addInvite, likeliestRelay } from './new-agent'

type Choice = DecisionRequest['drafts'][number]

const NOT_PENDING = {
  deciding: 'You have already decided this draft.',
  resolved: 'This draft has already been answered.',
  'reused-id': 'Another draft with the same request id has already been answered.',
  withdrawn: 'This draft was withdrawn.',
  expired: 'This draft has expired.',
}

function tidyComments(typed: Comment[] = []): Result<Comment[] | undefined> {
  const comments = typed
    .map((each) => ({ ...each, text: each.text.trim(), quote: firstCodePoints(each.quote, COMMENT_LIMITS.quote) }))
    .filter(({ text }) => text !== '')
  if (comments.length > COMMENT_LIMITS.count) return fail(`A decision holds at most ${COMMENT_LIMITS.count} comments.`)
  const long = comments.find(({ text }) => codePointCount(text) > COMMENT_LIMITS.text)
  if (long)
    return fail(`The comment on line ${long.line} is over the limit of ${grouped(COMMENT_LIMITS.text)} characters.`)
  return ok(comments.length > 0 ? comments : undefined)
}

/** Checks each chosen draft against what the owner was shown, and gathers the verdicts in a batch. */
class VerdictBatch {
  readonly batch: Batch
  readonly skipped: Skipped[] = []
  readonly isBulk: boolean
  /** The settings that this batch changes so far. */
  readonly #changed = new Set<string>()

  constructor(
    readonly model: Model,
    readonly relayUrls: string[],
    readonly request: DecisionRequest,
  ) {
    this.batch = new Batch(model.store)
    this.isBulk = request.isBulk === true || request.drafts.length > 1
    for (const choice of request.drafts) {
      const standing = placeOf(model, choice.id)
      const why = standing ? this.#take(choice, standing) : 'This draft is not known.'
      if (why) this.skipped.push({ id: choice.id, name: standing ? draftName(model, standing.draft) : '', why })
    }
  }

  /** Gives the reason, if the draft cannot be decided. */
  #take(choice: Choice, standing: DraftPlace): string | undefined {
    const { draft, state, older } = standing
    const { verdict, reason } = this.request
    if (state !== 'pending') return NOT_PENDING[state]
    if (this.batch.decisions.has(draft.id)) return NOT_PENDING.deciding
    const comments = tidyComments(this.isBulk ? [] : this.request.comments)
    if (!comments.ok) return comments.error

    const examination = verdict === 'accepted' ? examine(this.model, standing, choice) : undefined
    const answer = examination?.acceptance(reason, this.batch.timestamp) ?? this.#plain(draft, verdict, reason)
    const payload = { ...answer, comments: comments.value }
    const problem = (examination && this.#whyNotAccept(examination, choice)) ?? payloadProblem(payload, reason)
    if (problem) return problem
    if (examination) this.#accept(draft, payload, examination)
    else this.batch.addAnswer({ ...this.#about(draft), payload })

    const shown = new Set(choice.older)
    for (const each of older.filter(({ id }) => shown.has(id) && !this.batch.decisions.has(id))) {
      const superseded = this.#plain(each, 'superseded', 'Replaced by a newer draft')
      this.batch.addAnswer({ ...this.#about(each), payload: superseded, follows: draft.id })
    }
    return undefined
  }

  #whyNotAccept(examination: Examination, choice: Choice): string | undefined {
    const { blockers, basis, risks, situation } = examination
    if (blockers.length > 0) return blockers.join(' ')
    if (this.isBulk && situation.sender?.muted) return 'Its sender is muted: open it to accept it.'
    if (this.isBulk && this.model.store.work.has(choice.id)) return 'You have unsent work on it: open it to accept it.'
    if (!isStillShown(choice.basis, basis))
      return 'The current value or the risks changed while you were reading. Look again.'
    if (risks.length > 0 && (this.isBulk || !this.request.confirmed))
      return 'It carries a risk: open it, and confirm it on its own.'
    return settingsChangedBy(examination).some((setting) => this.#changed.has(setting))
      ? 'Another selected draft changes the same setting of this agent.'
      : undefined
  }

  #accept(draft: SentDraft, payload: ResolutionPayload, examination: Examination): void {
    const { situation, risks } = examination
    const reviewed = reviewedIn(situation, risks)
    for (const setting of settingsChangedBy(examination)) this.#changed.add(setting)
    if (situation.creates === 'new-agent') {
      const relay = likeliestRelay(this.model.store, this.relayUrls, draft.agent)
      payload.agentPubkey = reviewed.targetKey = addInvite(this.batch, nameIn(situation.request) ?? '', relay)
      reviewed.isNewAgent = true
    }
    this.batch.addAnswer({ ...this.#about(draft), payload, reviewed, leftToDo: leftToDo(situation) })
  }

  #about(draft: SentDraft): { kind: 'verdict'; id: string; agent: string; name: string } {
    return {
      kind: 'verdict',
      id: draft.id,
      agent: draft.agent,
      name: firstCodePoints(draftName(this.model, draft), 120),
    }
  }

  #plain({ payload: { requestId } }: SentDraft, status: Verdict, reason: string): ResolutionPayload {
    return { version: 1, requestId, status, timestamp: this.batch.timestamp, reason: reasonToSend(reason, false) }
  }
}

function settingsChangedBy({ situation: { agent, request } }: Examination): string[] {
  const who = agent?.key || `new ${nameKey(nameIn(request) ?? '')}`
  return keysOf(valuesIn(request)).map((key) => `${who} ${key}`)
}

export const previewDecision = (model: Model, relayUrls: string[], request: DecisionRequest): Skipped[] =>
  new VerdictBatch(model, relayUrls, request).skipped

export function decide(model: Model, relayUrls: string[], request: DecisionRequest): Result<Decided> {
  const { batch, skipped, isBulk } = new VerdictBatch(model, relayUrls, request)
  if (!isBulk && skipped[0]) return fail(skipped[0].why)
  if (batch.decisions.size === 0) return ok({ batch: null, skipped })
  const saved = batch.save(() => batch.decisions.forEach(({ id }) => model.store.drafts.keepTwinsPending(id)))
  return saved.ok ? ok({ batch: saved.value, skipped }) : saved
}
