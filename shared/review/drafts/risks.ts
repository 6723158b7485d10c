import { counted, firstCodePoints } from '../../protocol/base/text'
import { nameKey } from '../../protocol/drafts/fields'
import { isField, isLongText, keysOf, labelOf, nameIn, pathOf, valuesIn } from '../../protocol/drafts/request'
import type { SettingKey } from '../../protocol/drafts/request'
import { allowlistIn, isPersona, isPublic } from '../agents/buzz-records'
import type { Trust } from '../agents/people'
import { currentOf, isManaged } from '../agents/roster'
import { describeDisguise } from '../text/hidden'
import { isLargeDeletion, wordCounts } from '../text/sentences'
import { RISK_LABELS, type RiskKind } from './risk-kinds'
import type { Situation } from './situation'
import { keepsEdit } from './keeps-edit'
import { textFact } from './text-facts'
import { listed, nameAndKey } from './wording'

/** The sentence is put together only for the draft that is open; the queue needs just the kind. */
type Finding = (() => string) | undefined

const theSetting = (key: SettingKey): string => (isField(key) ? `the ${labelOf(key)}` : labelOf(key))
const disguiseInText = (text: string): ReturnType<typeof describeDisguise> =>
  describeDisguise(text, { isOneLine: false })
const disguiseInLine = (text: string): ReturnType<typeof describeDisguise> =>
  describeDisguise(text, { isOneLine: true })

function hiddenText({ request }: Situation): Finding {
  const values = valuesIn(request)
  for (const key of keysOf(values)) {
    const found = textFact(request, key, isLongText(key) ? disguiseInText : disguiseInLine, values[key] ?? '')
    if (!found) continue
    const place = isLongText(key) ? `Line ${found.line} of ${theSetting(key)}` : `The ${labelOf(key)}`
    const others = found.count > 1 ? `, and there is disguised text in ${counted(found.count - 1, 'more place')}` : ''
    return () => `${place} holds ${found.what}${others}.`
  }
  const path = keysOf(values).map(pathOf).find(Boolean)
  const inName = disguiseInLine(path ?? nameIn(request) ?? '')
  return inName && (() => `The ${path ? 'file' : 'agent'}'s name holds ${inName.what}.`)
}

function largeDeletion({ request, agent }: Situation): Finding {
  const values = valuesIn(request)
  const key = keysOf(values).find(isLongText)
  const before = key && currentOf(agent, key)?.value
  if (!key || !before) return undefined
  const after = values[key] ?? null
  if (after === null) return () => `Accepting deletes the file ${labelOf(key)}.`
  if (!textFact(request, key, isLargeDeletion, before, after)) return undefined
  const removed = (): string => counted(textFact(request, key, wordCounts, before, after).removed, 'word')
  return () => `Much of ${theSetting(key)} is gone: ${removed()} would be removed.`
}

function undoesChange({ request, agent, staleBases }: Situation): Finding {
  const values = valuesIn(request)
  const undone = keysOf(values).filter((key) => {
    const [base, current, proposed] = [staleBases[key], currentOf(agent, key)?.value, values[key]]
    if (!base || current === proposed || (current === null && isField(key))) return false
    return (
      base.text === null || !current || !proposed || !textFact(request, key, keepsEdit, base.text, current, proposed)
    )
  })
  if (undone.length === 0) return undefined
  return () => `The agent had not seen the latest change to ${listed(undone.map(theSetting))}. Accepting undoes it.`
}

function widerAccess({ request, agent }: Situation): Finding {
  if (valuesIn(request).respondTo !== 'anyone') return undefined
  const allowed = agent?.instance ? allowlistIn(agent.instance).length : 0
  const lost = allowed > 0 ? ` Its allowlist of ${counted(allowed, 'key')} would be lost.` : ''
  return () => `Anyone could then talk to this agent, and use whatever it can reach.${lost}`
}

function ignoredFields({ ignored }: Situation): Finding {
  if (ignored.length === 0) return undefined
  return () =>
    `The draft also asks for ${listed(ignored.map((name) => firstCodePoints(name, 60)))}, which Countersign leaves ` +
    'out of what you sign. An agent that only looks at your verdict could take it as accepted.'
}

function otherAgent({ request, sender, agent, roster, isMisnamed, creates, writes }: Situation): Finding {
  if (sender && isMisnamed)
    return () =>
      `None of your agents is called ${nameIn(request)}. Accepting changes the sender, ${nameAndKey(sender)}.`
  if (!agent || creates === 'new-agent') return undefined
  if (sender && agent.key !== sender.pubkey)
    return () => `${nameAndKey(sender)} asks to change another agent, ${nameAndKey(agent)}.`
  const siblings = writes.length > 0 ? roster.siblingsOf(agent) : []
  if (siblings.length === 0) return undefined
  return () => `This also changes ${listed(siblings.map(nameAndKey))}, with the same Buzz persona.`
}

function lookalikeName({ request, sender, agent, roster }: Situation): Finding {
  if (!agent) return undefined
  const { displayName } = valuesIn(request)
  const isNewName = displayName && (!isManaged(agent) || nameKey(displayName) !== nameKey(agent.name ?? ''))
  const self = sender ? roster.get(sender.pubkey) : agent
  const claims = [
    { name: isNewName && displayName, own: agent },
    {
      name: request.action === 'update' && roster.named(request.agentName).length === 0 && request.agentName,
      own: agent,
    },
    { name: !isManaged(self) && sender?.name, own: self },
  ]
  for (const { name, own } of claims) {
    const other =
      name && roster.lookingLike(name).find((each) => each !== own && !(each.persona && each.persona === own?.persona))
    if (other) return () => `The name ${name} looks like that of another agent, ${nameAndKey(other)}.`
  }
  return undefined
}

function replacesAgent({ creates, agent }: Situation): Finding {
  if (creates !== 'replacement' || !agent) return undefined
  return () =>
    `The sender is already your agent ${nameAndKey(agent)}. Accepting replaces its name and prompt; it makes no second agent.`
}

function readablePrompt({ writes }: Situation): Finding {
  const exposed = writes.find(({ record, values }) => values.systemPrompt !== undefined && isPublic(record))
  if (!exposed) return undefined
  const where = isPersona(exposed.record) ? 'a shared Buzz persona' : 'a Buzz agent record'
  return () => `Accepting writes the prompt to ${where}, which every member of the community can read.`
}

const trustedAs =
  (trust: Trust, sentence: string) =>
  ({ sender }: Situation): Finding =>
    sender?.trust === trust ? () => sentence : undefined

const FINDERS: Record<RiskKind, (situation: Situation) => Finding> = {
  'unverified-sender': trustedAs(
    'unverified',
    'Nothing shows that this sender is your agent. Anyone can send you a draft on this relay.',
  ),
  'hidden-text': hiddenText,
  'large-deletion': largeDeletion,
  'undoes-change': undoesChange,
  'wider-access': widerAccess,
  'ignored-fields': ignoredFields,
  'other-agent': otherAgent,
  'lookalike-name': lookalikeName,
  'replaces-agent': replacesAgent,
  'readable-prompt': readablePrompt,
  'relay-vouched': trustedAs('relay', 'Only the relay says that this sender is your agent: you have not added it.'),
}

export type FoundRisk = { kind: RiskKind; explain(): string }

export function findRisks(situation: Situation): FoundRisk[] {
  // Nothing from a revoked key can be accepted, so there is nothing to weigh.
  if (situation.sender?.trust === 'revoked') return []
  return (Object.keys(RISK_LABELS) as RiskKind[]).flatMap((kind) => {
    const explain = FINDERS[kind](situation)
    return explain ? [{ kind, explain }] : []
  })
}
