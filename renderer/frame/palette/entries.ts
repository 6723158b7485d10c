import type { AgentSummary } from '../../../shared/api/agents'
import type { Person, QueueRow } from '../../../shared/api/inbox'
import { SCREEN_TITLES } from '../../../shared/api/session'
import { labelOf } from '../../../shared/protocol/drafts/request'
import { npubOf, shortNpub } from '../../../shared/protocol/events/keys'
import type { HistoryRow } from '../../../shared/review/history/entry'
import { folded } from '../../components/search'
import { outcomeOf, ownWords, summaryOf } from '../../history/wording'
import { STOP_RELAY } from '../../settings/actions'
import { activeShortcuts, findShortcut, hintFor, isOverridden } from '../../shortcuts/shortcuts'
import { navigate, type Screen } from '../../state/navigation'
import type { Searchable } from './search'

export type Entry = Searchable & {
  id: string
  /** These two may be an agent's text. */
  label: string
  detail?: string
  person?: Person
  keys?: string
  at?: number
  run(): void
}

const searchable = (label: string, ...more: (string | null)[]): Searchable & { label: string } => ({
  label,
  name: folded(label),
  words: folded([label, ...more].join(' ')),
})

/** What is on offer now, the open screen's own actions first. */
export function actionEntries(): Entry[] {
  const entries = new Map<string, Entry>()
  for (const { title, shortcuts } of activeShortcuts().reverse())
    for (const shortcut of shortcuts) {
      const { label, key, run, repeats, disabled, pace } = shortcut
      if (!run || repeats || disabled || key === 'Mod+k' || entries.has(label)) continue
      entries.set(label, {
        ...searchable(label, title),
        id: `action ${label}`,
        decides: pace === 'triage',
        keys: key && !isOverridden(shortcut) ? hintFor(key) : undefined,
        run: () => findShortcut((each) => each.label === label)?.run?.(),
      })
    }
  return [...entries.values()]
}

/** A screen declares its actions only while it is open. This entry opens the screen, which then runs the action. */
export const entryElsewhere = (screen: Screen, action: string): Entry => ({
  ...searchable(action, SCREEN_TITLES[screen]),
  id: `action ${action}`,
  detail: SCREEN_TITLES[screen],
  // It asks nothing first, so the start of an agent's name must not put it under Enter.
  decides: action === STOP_RELAY,
  run: () => navigate({ screen, action }),
})

export const agentEntry = (agent: AgentSummary): Entry => ({
  ...searchable(agent.name ?? 'Unnamed agent', agent.model, agent.pubkey && npubOf(agent.pubkey)),
  id: `agent ${agent.key}`,
  detail: [agent.pubkey && shortNpub(agent.pubkey), agent.state === 'revoked' && 'Revoked'].filter(Boolean).join(' · '),
  person: agent,
  run: () => navigate({ screen: 'agents', agent: agent.key }),
})

/** An unchanged row keeps its identity, so a new draft costs one entry and not thousands. */
const entriesOfRows = new WeakMap<QueueRow, Entry>()

export function draftEntry(row: QueueRow, screen: Screen): Entry {
  const known = entriesOfRows.get(row)
  if (known) return known
  const { id, name, sender, changes, sentAt } = row
  const detail = changes.map(({ key }) => labelOf(key)).join(', ')
  const entry: Entry = {
    ...searchable(name, sender.name, detail),
    id: `draft ${id}`,
    detail,
    person: { name, pubkey: sender.pubkey },
    at: sentAt,
    run: () => navigate({ screen, draftId: id }),
  }
  entriesOfRows.set(row, entry)
  return entry
}

export const historyEntry = (row: HistoryRow): Entry => ({
  ...searchable(row.name),
  id: `history ${row.id}`,
  detail: [outcomeOf(row), summaryOf(row), ownWords(row.reason, row.isEdited)].filter(Boolean).join(' · '),
  person: { name: row.name, pubkey: row.sender.pubkey },
  at: row.decidedAt ?? row.sentAt ?? undefined,
  run: () => navigate({ screen: 'history', draftId: row.id }),
})
