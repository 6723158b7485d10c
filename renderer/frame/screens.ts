import { ArchiveX, Bot, History, Inbox, Settings, SquareSlash } from 'lucide-react'
import type { ComponentType } from 'react'
import type { Queue } from '../../shared/api/inbox'
import type { IconName } from '../components/Icon'
import { lazily } from '../components/lazily'
import { InboxScreen } from '../inbox/InboxScreen'
import type { Screen } from '../state/navigation'

type Entry = { icon: IconName; Component: ComponentType; count?: (queue: Queue) => number }

/** Only the inbox's code runs at launch. */
export const SCREEN_PARTS: Record<Screen, Entry> = {
  inbox: { icon: Inbox, Component: InboxScreen, count: (queue) => queue.pending },
  agents: { icon: Bot, Component: lazily(async () => (await import('../agents/AgentsScreen')).AgentsScreen) },
  history: { icon: History, Component: lazily(async () => (await import('../history/HistoryScreen')).HistoryScreen) },
  commands: {
    icon: SquareSlash,
    Component: lazily(async () => (await import('../commands/CommandsScreen')).CommandsScreen),
  },
  'set-aside': {
    icon: ArchiveX,
    Component: lazily(async () => (await import('../set-aside/SetAsideScreen')).SetAsideScreen),
    count: (queue) => queue.unverified.length + queue.rejected,
  },
  settings: {
    icon: Settings,
    Component: lazily(async () => (await import('../settings/SettingsScreen')).SettingsScreen),
  },
}
