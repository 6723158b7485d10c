import { useMemo } from 'react'
import { QUERY_LIMIT } from '../../../shared/api/history'
import { settingsActions } from '../../settings/actions'
import { usePlace, type Screen } from '../../state/navigation'
import { useTopic } from '../../state/topics'
import { useCall } from '../../state/useCall'
import { actionEntries, agentEntry, draftEntry, entryElsewhere, historyEntry, type Entry } from './entries'
import { search } from './search'

export type Section = { title: string; items: Entry[]; total: number }

/** Of agents and drafts. Typing narrows the list sooner than scrolling would. */
const MOST_SHOWN = 8
const NO_FILTER = { agent: null, outcome: null, from: null, until: null }

/** History is searched by the engine, in the prompts and reasons too. */
function useDecided(typed: string): Section {
  const text = typed.trim().slice(0, QUERY_LIMIT)
  const question = text.length < 3 ? null : { filter: { ...NO_FILTER, text }, offset: 0, limit: MOST_SHOWN }
  const { value, isStale } = useCall('searchHistory', question)
  const page = isStale ? undefined : value
  const { rows, total } = page ?? { rows: [], total: 0 }
  const items = rows.filter(({ outcome }) => outcome !== 'pending').map(historyEntry)
  return { title: 'History', items, total: total - (rows.length - items.length) }
}

function useActionsElsewhere(): Entry[] {
  const current = usePlace((place) => place.screen)
  const settings = useTopic('settings')
  const session = useTopic('session')
  const actions: [Screen, string[]][] = [
    ['history', ['Export archive', 'Export report', 'Import archive', 'Verify an archive']],
    ['commands', ['New conversation', 'Where to look bots up']],
    ['settings', settings && session?.phase === 'ready' ? settingsActions(settings, session.owner) : []],
  ]
  return actions.flatMap(([screen, labels]) =>
    screen === current ? [] : labels.map((label) => entryElsewhere(screen, label)),
  )
}

/** The section with the closest match comes first. History, which answers late, is last, so that nothing shifts. */
export function useSections(typed: string): Section[] {
  const { rows, unverified } = useTopic('queue') ?? {}
  const summaries = useCall('agents', {}).value
  const agents = useMemo(() => summaries?.map(agentEntry) ?? [], [summaries])
  const pending = useMemo(() => rows?.map((row) => draftEntry(row, 'inbox')) ?? [], [rows])
  const setAside = useMemo(() => unverified?.map((row) => draftEntry(row, 'set-aside')) ?? [], [unverified])
  const elsewhere = useActionsElsewhere()
  const decided = useDecided(typed)

  const closestFirst = [
    { title: 'Actions', ...search([...actionEntries(), ...elsewhere], typed, Infinity) },
    { title: 'Pending drafts', ...search(pending, typed, MOST_SHOWN) },
    { title: 'Agents', ...search(agents, typed, MOST_SHOWN) },
  ].sort((a, b) => a.bestRank - b.bestRank)
  // Anyone can send a draft under any name, so a stranger's never heads the list.
  const strangers = { title: 'Set aside', ...search(setAside, typed, MOST_SHOWN) }
  return [...closestFirst, strangers, decided].filter(({ items }) => items.length > 0)
}
