import { useEffect, useState } from 'react'
import { addAgent, closeAddAgent, useAddAgent } from '../agents/add-agent'
import { lazily } from '../components/lazily'
import { UndoToast } from '../decisions/UndoToast'
import { SessionNotices } from '../setup/SessionNotices'
import { useShortcuts } from '../shortcuts/shortcuts'
import { navigate, usePlace } from '../state/navigation'
import { useTopic, watchTopic } from '../state/topics'
import { ErrorBoundary } from './ErrorBoundary'
import { SCREEN_ORDER, SCREENS } from './screens'
import { Sidebar } from './Sidebar'
import './frame.css'

const AddAgentDialog = lazily(async () => (await import('../agents/AddAgentDialog')).AddAgentDialog)
const ShortcutSheet = lazily(async () => (await import('../shortcuts/ShortcutSheet')).ShortcutSheet)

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
  const adding = useAddAgent()
  const { Component } = SCREENS[screen]

  useEffect(() => watchTopic('navigate', (place) => place && navigate(place)), [])
  useShortcuts('Go to', [
    ...SCREEN_ORDER.map((each, index) => ({
      key: String(index + 1),
      label: SCREENS[each].label,
      run: () => navigate({ screen: each }),
    })),
    { key: 'n', label: 'Add agent', run: () => addAgent() },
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
        {screen !== 'inbox' && screen !== 'unverified' && <UndoToast isFloating />}
      </main>
      {adding.isOpen && <AddAgentDialog known={adding.known} onClose={closeAddAgent} />}
      {isSheetOpen && <ShortcutSheet onClose={() => setSheetOpen(false)} />}
    </div>
  )
}
