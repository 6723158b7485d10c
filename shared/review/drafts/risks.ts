import { FIELD_LABELS, fieldsOf, nameKey, type DraftRequest } from '../../protocol/drafts/fields'
import type { RiskKind, Sender } from '../../api/inbox'
import { counted } from '../../protocol/base/text'
import { allowlistIn, isPersona, isPublic } from '../agents/buzz-records'
import type { RecordWrite } from '../agents/buzz-writes'
import { findHidden } from '../text/hidden'
import type { Roster } from '../agents/roster'
import { isManaged, type Targeting } from '../agents/target'
import { listed, nameAndKey } from './wording'

export type Situation = Targeting & {
  /** With the owner's edits. */
  request: DraftRequest
  sender: Sender
  roster: Roster
  writes: RecordWrite[]
}

/** The sentence is put together only for the draft that is open; the queue needs just the kind. */
type Finding = (() => string) | undefined

const HIDDEN_WORDS = {
  direction: 'a character that changes the direction of the text',
  tags: 'text that is invisible to people but that a model reads',
  control: 'a control character',
  invisible: 'an invisible character',
}

const hiddenIn = new WeakMap<DraftRequest, string | undefined>()

function describeHidden(request: DraftRequest): string | undefined {
  for (const field of [...fieldsOf(request), 'agentName' as const]) {
    const text = request[field] ?? ''
    const [first, ...more] = findHidden(text)
    if (!first) continue
    const line = text.slice(0, first.start).split('\n').length
    const place =
      field === 'systemPrompt'
        ? `Line ${line} of the prompt`
        : `The ${field === 'agentName' ? "agent's name" : FIELD_LABELS[field]}`
    const others = more.length > 0 ? `, and there is hidden text in ${counted(more.length, 'more place')}` : ''
    return `${place} holds ${HIDDEN_WORDS[first.kind]}${others}.`
  }
  return undefined
}

function hiddenText({ request }: Situation): Finding {
  if (!hiddenIn.has(request)) hiddenIn.set(request, describeHidden(request))
  const sentence = hiddenIn.get(request)
  return sentence === undefined ? undefined : () => sentence
}

function widerAccess({ request, agent }: Situation): Finding {
  if (request.respondTo !== 'anyone') return undefined
  const allowed = agent?.instance ? allowlistIn(agent.instance).length : 0
  const lost = allowed > 0 ? ` Its allowlist of ${counted(allowed, 'key')} would be lost.` : ''
  return () => `Anyone could then talk to this agent, and use whatever it can reach.${lost}`
}

function otherAgent({ request, sender, agent, roster, isMisnamed, writes }: Situation): Finding {
  if (isMisnamed)
    return () =>
      `None of your agents is called ${request.agentName}. Accepting changes the sender, ${nameAndKey(sender)}.`
  if (!agent) return undefined
  if (agent.key !== sender.pubkey)
    return () => `${nameAndKey(sender)} asks to change another agent, ${nameAndKey(agent)}.`
  const siblings = writes.length > 0 ? roster.siblingsOf(agent) : []
  if (siblings.length === 0) return undefined
  return () => `This also changes ${listed(siblings.map(nameAndKey))}, with the same persona as the sender.`
}

function lookalikeName({ request, sender, agent, roster }: Situation): Finding {
  if (!agent) return undefined
  const isNewName = (name: string): boolean => nameKey(name) !== nameKey(agent.name ?? '')
  const { displayName, agentName } = request
  const names = [
    displayName !== undefined && (isNewName(displayName) || !isManaged(agent)) ? displayName : null,
    agentName !== undefined && roster.named(agentName).length === 0 ? agentName : null,
    isManaged(roster.get(sender.pubkey)) ? null : sender.name,
  ]
  for (const [index, name] of names.entries()) {
    const own = index === 2 ? roster.get(sender.pubkey) : agent
    const other =
      name && roster.lookingLike(name).find((each) => each !== own && !(each.persona && each.persona === own?.persona))
    if (other) return () => `The name ${name} looks like that of another agent, ${nameAndKey(other)}.`
  }
  return undefined
}

function replacesAgent({ request, agent }: Situation): Finding {
  if (request.agentName !== undefined || !agent || !isManaged(agent)) return undefined
  return () =>
    `The sender is already managed as ${nameAndKey(agent)}. Accepting replaces its name and prompt; it makes no second agent.`
}

function readablePrompt({ writes }: Situation): Finding {
  const exposed = writes.find(({ record, values }) => values.systemPrompt !== undefined && isPublic(record))
  if (!exposed) return undefined
  const where = isPersona(exposed.record) ? 'a shared Buzz persona' : 'a Buzz agent record'
  return () => `Accepting writes the prompt to ${where}, which every member of the community can read.`
}

const trustedAs =
  (trust: Sender['trust'], sentence: string) =>
  ({ sender }: Situation): Finding =>
    sender.trust === trust ? () => sentence : undefined

const FINDERS: Record<RiskKind, (situation: Situation) => Finding> = {
  'unverified-sender': trustedAs(
    'unverified',
    'Nothing shows that this sender is your agent. Anyone can send you a draft on this relay.',
  ),
  'hidden-text': hiddenText,
  'wider-access': widerAccess,
  'other-agent': otherAgent,
  'lookalike-name': lookalikeName,
  'replaces-agent': replacesAgent,
  'readable-prompt': readablePrompt,
  'relay-vouched': trustedAs(
    'relay',
    'Only the relay says that this sender is your agent; your own attestation was not found.',
  ),
}

export type FoundRisk = { kind: RiskKind; explain(): string }

export function findRisks(situation: Situation): FoundRisk[] {
  return (Object.keys(FINDERS) as RiskKind[]).flatMap((kind) => {
    const explain = FINDERS[kind](situation)
    return explain ? [{ kind, explain }] : []
  })
}
