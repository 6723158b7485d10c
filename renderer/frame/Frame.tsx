import { useEffect, useState } from 'react'
import { lazily } from '../components/lazily'
import { UndoToast } from '../decisions/UndoToast'
import { SessionNotices } from '../setup/SessionNotices'
import { useShortcuts } from '../shortcuts/shortcuts'
import { closeDialog, openDialog, useDialog } from '../state/dialogs'
import { navigate, usePlace } from '../state/navigation'
import { useTopic, watchTopic } from '../state/topics'
import { ErrorBoundary } from './ErrorBoundary'
import { SCREEN_ORDER, SCREENS } from './screens'
import { Sidebar } from './Sidebar'
import './frame.css'

const AddAgentDialog = lazily(async () => (await import('../agents/AddAgentDialog')).AddAgentDialog)
const ShortcutSheet = lazily(async () => (await import('./ShortcutSheet')).ShortcutSheet)

function WindowTitle() {
  const pending = useTopic('queue')?.pending ?? 0
  useEffect(() => {
    document.title = pending > 0 ? `(${pending}) Countersign` : 'Countersign'
    return () => void (document.title = 'Countersign')
  }, [pending])
  return null
}

export function Frame() {
  const screen = usePlace((place) => place.screen)
  const [isSheetOpen, setSheetOpen] = useState(false)
  const dialog = useDialog()
  const { Component } = SCREENS[screen]

  useEffect(() => watchTopic('navigate', (place) => place && navigate(place)), [])
  useShortcuts('Go to', [
    ...SCREEN_ORDER.map((each, index) => ({
      key: String(index + 1),
      label: SCREENS[each].label,
      run: () => navigate({ screen: each }),
    })),
    { key: 'n', label: 'Add agent', run: () => openDialog({ name: 'add-agent' }) },
    { key: '?', label: 'This sheet', run: () => setSheetOpen(true) },
  ])

  return (
    <div className="frame">
      <WindowTitle />
      <Sidebar onShowShortcuts={() => setSheetOpen(true)} />
      <main>
        <div className="frame-notices">
          <SessionNotices />
        </div>
        <ErrorBoundary key={screen}>
          <Component />
        </ErrorBoundary>
        {screen !== 'inbox' && screen !== 'set-aside' && <UndoToast isFloating />}
      </main>
      {dialog?.name === 'add-agent' && <AddAgentDialog known={dialog.known} onClose={closeDialog} />}
      {isSheetOpen && <ShortcutSheet onClose={() => setSheetOpen(false)} />}
    </div>
  )
}
