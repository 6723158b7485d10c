import { SCREEN_TITLES, SCREENS } from '../../shared/api/session'
import { useShortcuts, type Shortcut } from '../shortcuts/shortcuts'
import { openDialog } from '../state/dialogs'
import { navigate, usePlace, type Place } from '../state/navigation'

/** A screen declares its actions only while it is open. These are the ones worth starting from another. */
const ELSEWHERE: (Pick<Place, 'screen' | 'intent'> & { label: string })[] = [
  { label: 'Export archive', screen: 'history', intent: 'export-archive' },
  { label: 'Export report', screen: 'history', intent: 'export-report' },
  { label: 'Import archive', screen: 'history', intent: 'import-archive' },
  { label: 'Verify archive', screen: 'history', intent: 'verify-archive' },
  { label: 'New conversation', screen: 'commands', intent: 'new-conversation' },
  { label: 'Add relay', screen: 'settings', intent: 'add-relay' },
  { label: 'Back up key', screen: 'settings', intent: 'back-up-key' },
]

/** The actions that work on every screen. */
export function useFrameActions(): void {
  const current = usePlace((place) => place.screen)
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
    ...ELSEWHERE.filter(({ screen }) => screen !== current).map(({ label, ...place }) => ({
      label,
      run: () => navigate(place),
    })),
  ])
}
