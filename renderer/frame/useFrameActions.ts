import { SCREEN_TITLES, SCREENS } from '../../shared/api/session'
import { useShortcuts, type Shortcut } from '../shortcuts/shortcuts'
import { openDialog } from '../state/dialogs'
import { navigate } from '../state/navigation'

/** The actions that work on every screen. */
export function useFrameActions(): void {
  useShortcuts(
    'Screens',
    SCREENS.map((screen, index): Shortcut => ({
      key: String(index + 1),
      label: `Go to ${SCREEN_TITLES[screen]}`,
      pace: 'instant',
      run: () => navigate({ screen }),
    })),
  )
  useShortcuts('Anywhere', [
    { key: 'Mod+k', label: 'Find an action, agent or draft', run: () => openDialog({ name: 'palette' }) },
    { key: 'n', label: 'Add agent', run: () => openDialog({ name: 'add-agent' }) },
    { key: '?', label: 'Show keyboard shortcuts', pace: 'instant', run: () => openDialog({ name: 'shortcuts' }) },
  ])
}
