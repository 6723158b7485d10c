import { create } from 'zustand'
import type { HistoryFilter } from '../../shared/review/history/search'
import { navigate } from '../state/navigation'

/** `from` and `to` are days as a date field gives them, or empty. */
export type Filters = Pick<HistoryFilter, 'text' | 'agent' | 'outcome'> & { from: string; to: string }
/** `index` is where the row last was, for moving on from one that has scrolled out of the loaded rows. */
export type Selection = { id: string; index: number }

export const NO_FILTERS: Filters = { text: '', agent: null, outcome: null, from: '', to: '' }

/** Outlives the screen, so that coming back from an agent's page finds the search as it was left. */
export const useHistoryView = create<{ filters: Filters; selected: Selection | null }>(() => ({
  filters: NO_FILTERS,
  selected: null,
}))

export const setFilters = (change: Partial<Filters>): void =>
  useHistoryView.setState(({ filters }) => ({ filters: { ...filters, ...change }, selected: null }))
export const select = (selected: Selection | null): void => useHistoryView.setState({ selected })
export const showDraft = (id: string): void => select({ id, index: -1 })
export const showVersionsOf = (agent: string): void => navigate({ screen: 'agents', agent, intent: 'show-versions' })
export const showAgent = (agent: string): void => setFilters({ ...NO_FILTERS, agent })

/** Midnight on this computer, `later` days after the given one. */
export function midnightOf(day: string, later = 0): number | null {
  const date = new Date(`${day}T00:00`)
  return Number.isNaN(date.getTime()) ? null : date.setDate(date.getDate() + later) / 1000
}

export const toQuery = ({ text, agent, outcome, from, to }: Filters): HistoryFilter => ({
  text,
  agent,
  outcome,
  from: midnightOf(from),
  until: midnightOf(to, 1),
})

export const isFiltered = (filters: Filters): boolean => Object.values(filters).some(Boolean)
