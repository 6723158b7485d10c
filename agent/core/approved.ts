import {
  acceptanceOf,
  foldConfiguration,
  inAcceptedOrder,
  type Acceptance,
} from '../../shared/protocol/settings/settings'
import type { Field } from '../../shared/protocol/drafts/fields'
import { AgentError } from './errors'
import type { AnswerEntry, Ledger } from './ledger'
import type { Settings } from './types'

/** What the owner's standing answers make of these fields. It throws where an unreadable draft may have set one. */
export function approvedSettings(ledger: Ledger, answers: AnswerEntry[], fields: readonly Field[]): Settings {
  const agent = ledger.credentials.identity.pubkey
  const acceptances: Acceptance[] = []
  const unreadable: Acceptance[] = []
  for (const answer of answers.filter(({ payload }) => payload.agentPubkey === agent)) {
    const request = answer.payload.applied ?? ledger.draft(answer.draftId)?.payload.request
    const acceptance = acceptanceOf({ id: answer.draftId, request: request ?? {} }, answer)
    if (acceptance) (request ? acceptances : unreadable).push(acceptance)
  }

  const gap = unreadable.sort(inAcceptedOrder).at(-1)
  const known = foldConfiguration(
    agent,
    gap ? acceptances.filter((each) => inAcceptedOrder(each, gap) > 0) : acceptances,
  )
  const unknown = fields.filter((field) => !known[field])
  if (gap && unknown.length > 0)
    throw new AgentError(
      'incomplete_history',
      `The owner accepted draft ${gap.draftId}, which the relay no longer serves, so the approved ${unknown.join(', ')} ` +
        'cannot be told. Propose the fields that you need again, and then ask for those fields only.',
    )
  return Object.fromEntries(fields.flatMap((field) => (known[field] ? [[field, known[field].value]] : [])))
}
