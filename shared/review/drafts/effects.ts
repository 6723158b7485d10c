import { labelOf } from '../../protocol/drafts/request'
import { fieldsOf, type FieldValues } from '../../protocol/drafts/fields'
import { counted } from '../../protocol/base/text'
import { allowlistIn, fieldKeys, isPersona, recordName } from '../agents/buzz-records'
import { recordsOf, type RecordWrite } from '../agents/buzz-writes'
import type { Situation } from './situation'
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
  if (request.action === 'update' && request.respondTo !== undefined && allowed > 0)
    sentences.push(`The allowlist of ${counted(allowed, 'key')} is discarded.`)
  return sentences
}

/** Accepted is not applied: what must still happen before the agent runs with the change. */
export function leftToDo({ writes, agent, roster, request, creates }: Situation): string[] {
  if (!agent) return []
  if (creates === 'new-agent') return ['This makes a new agent. Its invite is on its page, under Agents.']
  if (agent.origin !== 'buzz' || request.action === 'file') return []

  const sentences: string[] = []
  const records = request.action === 'update' ? recordsOf(agent, roster) : []
  const values: FieldValues = request
  const unwritten = fieldsOf(values).filter((field) => !records.some((record) => fieldKeys(record)[field]))
  if (writes.some(({ record, values }) => record.isOutranked && values.systemPrompt !== undefined))
    sentences.push(
      'This relay can keep prompts elsewhere too, so the agent may not run this one. Check in Buzz Desktop.',
    )
  else if (writes.some(({ values }) => fieldsOf(values).some((field) => field !== 'respondTo')))
    sentences.push('An agent that Buzz Desktop runs takes up the change at its next start.')
  if (writes.some(({ values }) => values.respondTo !== undefined))
    sentences.push('Buzz Desktop restarts a running agent at once when its access changes.')
  if (unwritten.length > 0)
    sentences.push(`No Buzz record takes the ${listed(unwritten.map(labelOf))}: change that in Buzz Desktop.`)
  return sentences
}
