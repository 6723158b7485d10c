import type { AgentState, AgentSummary } from '../../shared/api/agents'
import { counted, grouped } from '../../shared/protocol/base/text'
import type { ValueSource } from '../../shared/review/agents/current-value'
import type { AgentVersion } from '../../shared/review/history/version'
import type { Tone } from '../components/Banner'
import { splitPath } from '../components/setting/names'
import { fullDate, shortAge } from '../components/time'
import { ownWords } from '../history/wording'

export const STATES: Record<AgentState, { label: string; tone?: Tone }> = {
  'in-sync': { label: 'In sync', tone: 'success' },
  behind: { label: 'Behind', tone: 'warning' },
  'never-seen': { label: 'Never seen' },
  revoked: { label: 'Revoked', tone: 'danger' },
}

/** A Buzz persona with no agent has no key to sign a change for. */
export const canChange = ({ state, pubkey }: AgentSummary): boolean => state !== 'revoked' && pubkey !== ''

export const nameOf = ({ name }: Pick<AgentSummary, 'name'>): string => name ?? 'Unnamed agent'

/** "now", "2 min ago", "yesterday", "Dec 12". */
export const ago = (at: number, now: number): string =>
  shortAge(at, now)
    .replace(/^\d+ (min|h)$/, '$& ago')
    .replace(/^(Now|Yesterday)$/, (word) => word.toLowerCase())

/** "4 in sync, 1 behind". */
export const tally = (agents: AgentSummary[]): string =>
  (['in-sync', 'behind'] as const)
    .map((state) => ({ state, count: agents.filter((agent) => agent.state === state).length }))
    .filter(({ count }) => count > 0)
    .map(({ state, count }) => `${grouped(count)} ${STATES[state].label.toLowerCase()}`)
    .join(', ')

/** "AGENTS.md and 3 more files". It holds an agent's text. */
export function describeFiles(paths: string[]): string {
  const { name } = splitPath(paths[0]!)
  return paths.length === 1 ? name : `${name} and ${counted(paths.length - 1, 'more file')}`
}

/** The second line of an agent's row. It may hold an agent's text. */
export function summaryOf({ hasInvite, model, files, version, pubkey, state }: AgentSummary): string {
  if (hasInvite && state !== 'revoked') return 'Invite not used yet'
  if (model === null && files.length > 0) return describeFiles(files)
  const facts = [model, version > 0 && `version ${version}`].filter(Boolean)
  return facts.join(' · ') || (pubkey === '' ? 'Buzz persona' : 'Nothing signed yet')
}

export function signedWhen({ from, at }: ValueSource): string {
  if (from === 'outbox') return 'signed, and not sent yet'
  return `${from === 'draft' ? 'signed on' : 'from your Buzz records of'} ${fullDate(at)}`
}

export const versionTitle = ({ number }: AgentVersion): string =>
  number === null ? 'Change in Buzz' : `Version ${number}`

/** Who asked for a version. It may hold an agent's text. */
function originOf({ source, isEdited }: AgentVersion): string {
  const edits = isEdited ? ', with your edits' : ''
  switch (source.kind) {
    case 'draft':
      return `its draft${edits}`
    case 'request':
      return `asked for by ${source.sender.name ?? 'another agent'}${edits}`
    case 'edit':
      return 'your own change'
    case 'restore':
      return source.number === null ? 'you restored an earlier version' : `you restored version ${source.number}`
    case 'baseline':
      return 'you entered what it already ran'
    case 'invite':
      return 'set when you added it'
    case 'new-key':
      return 'kept from its old key'
    case 'buzz':
      return 'changed in Buzz'
  }
}

/** Who asked for a version, and then the owner's reason. */
export function storyOf(version: AgentVersion): string[] {
  const reason = ownWords(version.reason, version.isEdited)
  return [originOf(version), ...(reason ? [`“${reason}”`] : [])]
}

/** The agent's rationale. Show it last, and apart, so that it cannot pass for the owner's words. */
export const claimOf = ({ why }: AgentVersion): string => why && `it said “${why}”`
