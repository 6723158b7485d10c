import { fieldsOf, type FieldValues } from '../../protocol/drafts/fields'
import { counted } from '../../protocol/base/text'
import { allowlistIn, fieldKeys, isPersona, recordName } from '../agents/buzz-records'
import { recordsOf, type RecordWrite } from '../agents/buzz-writes'
import type { Situation } from './risks'
import { fieldList, listed, nameAndKey } from './wording'

/** "the prompt and model to the Buzz persona Ada" */
export const describeWrite = ({ record, values }: RecordWrite): string =>
  `the ${fieldList(values)} to the Buzz ${isPersona(record) ? 'persona' : 'agent record'} ${recordName(record)}`

/** What accepting would write, and whom it reaches. */
export function plannedEffects({ writes, agent, roster, request }: Situation): string[] {
  if (!agent || writes.length === 0) return []
  const sentences = [
    `Accepting writes ${listed(writes.map(describeWrite))}. The relay's operator can read Buzz records.`,
  ]
  const siblings = roster.siblingsOf(agent)
  if (siblings.length > 0)
    sentences.push(`The persona is shared by ${[agent, ...siblings].map(nameAndKey).join(', ')}.`)
  const allowed = new Set(writes.flatMap(({ record }) => allowlistIn(record))).size
  if (request.respondTo !== undefined && allowed > 0)
    sentences.push(`The allowlist of ${counted(allowed, 'key')} is discarded.`)
  return sentences
}

/** Accepted is not applied: what must still happen before the agent runs with the change. */
export function leftToDo({ writes, agent, roster, request, sender }: Situation): string[] {
  if (!agent) return []
  const sentences: string[] = []
  const records = request.agentName === undefined ? [] : recordsOf(agent, roster)
  const unwritten: FieldValues = Object.fromEntries(
    fieldsOf(request)
      .filter((field) => !records.some((record) => fieldKeys(record)[field]))
      .map((field) => [field, request[field]]),
  )
  if (writes.some(({ values }) => fieldsOf(values).some((field) => field !== 'respondTo')))
    sentences.push('An agent that Buzz Desktop runs takes up the change at its next start.')
  if (writes.some(({ values }) => values.respondTo !== undefined))
    sentences.push('Buzz Desktop restarts a running agent at once when its access changes.')
  if (agent.origin === 'buzz' && fieldsOf(unwritten).length > 0)
    sentences.push(`No Buzz record takes the ${fieldList(unwritten)}: change that in Buzz Desktop.`)

  if (agent.key !== sender.pubkey)
    sentences.push(
      `Only the sender can read your answer, so ${nameAndKey(agent)} will not learn of the change from it.` +
        (writes.length === 0 ? ' Reconfigure that agent yourself.' : ''),
    )
  else if (agent.origin !== 'buzz')
    sentences.push(
      'The agent runs as before until it reads your answer, with the SDK or "countersign agents config", or you reconfigure it.',
    )
  return sentences
}
