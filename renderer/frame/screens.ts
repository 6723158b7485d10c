import type { ComponentType } from 'react'
import type { Queue } from '../../shared/api/inbox'
import { lazily } from '../components/lazily'
import { InboxScreen } from '../inbox/InboxScreen'
import type { Screen } from '../state/navigation'

type Entry = { label: string; Component: ComponentType; count?: (queue: Queue) => number }

/** In the sidebar's order. Only the inbox's code runs at launch. */
export const SCREENS: Record<Screen, Entry> = {
  inbox: { label: 'Inbox', Component: InboxScreen, count: (queue) => queue.pending },
  agents: {
    label: 'Agents',
    Component: lazily(async () => (await import('../agents/AgentsScreen')).AgentsScreen),
  },
  history: {
    label: 'History',
    Component: lazily(async () => (await import('../history/HistoryScreen')).HistoryScreen),
  },
  commands: {
    label: 'Commands',
    Component: lazily(async () => (await import('../commands/CommandsScreen')).CommandsScreen),
  },
  'set-aside': {
    label: 'Set aside',
    Component: lazily(async () => (await import('../unverified/UnverifiedScreen')).UnverifiedScreen),
    count: (queue) => queue.unverified.length,
  },
  settings: {
    label: 'Settings',
    Component: lazily(async () => (await import('../settings/SettingsScreen')).SettingsScreen),
  },
}

export const SCREEN_ORDER = Object.keys(SCREENS) as Screen[]
