import { lazy, type ComponentType } from 'react'
import type { Queue } from '../../shared/ipc/inbox'
import { InboxScreen } from '../inbox/InboxScreen'
import type { Screen } from '../state/navigation'

type Entry = { label: string; Component: ComponentType; count?: (queue: Queue) => number }

/** In the sidebar's order. Only the inbox is in the first bundle. */
export const SCREENS: Record<Screen, Entry> = {
  inbox: { label: 'Inbox', Component: InboxScreen, count: (queue) => queue.pending },
  agents: {
    label: 'Agents',
    Component: lazy(async () => ({ default: (await import('../agents/AgentsScreen')).AgentsScreen })),
  },
  history: {
    label: 'History',
    Component: lazy(async () => ({ default: (await import('../history/HistoryScreen')).HistoryScreen })),
  },
  commands: {
    label: 'Commands',
    Component: lazy(async () => ({ default: (await import('../commands/CommandsScreen')).CommandsScreen })),
  },
  unverified: {
    label: 'Unverified',
    Component: lazy(async () => ({ default: (await import('../unverified/UnverifiedScreen')).UnverifiedScreen })),
    count: (queue) => queue.unverified.length,
  },
  rejected: {
    label: 'Rejected',
    Component: lazy(async () => ({ default: (await import('../rejected/RejectedScreen')).RejectedScreen })),
    count: (queue) => queue.rejected,
  },
  settings: {
    label: 'Settings',
    Component: lazy(async () => ({ default: (await import('../settings/SettingsScreen')).SettingsScreen })),
  },
}

export const SCREEN_ORDER = Object.keys(SCREENS) as Screen[]
