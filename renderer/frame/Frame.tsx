import { lazy, Suspense, useEffect, useState } from 'react'
import { SessionNotices } from '../setup/SessionNotices'
import { useShortcuts } from '../shortcuts/shortcuts'
import { bridge } from '../state/bridge'
import { navigate, usePlace } from '../state/navigation'
import { useTopic } from '../state/topics'
import { ErrorBoundary } from './ErrorBoundary'
import { SCREEN_ORDER, SCREENS } from './screens'
import { Sidebar } from './Sidebar'
import './frame.css'

const ShortcutSheet = lazy(async () => ({ default: (await import('../shortcuts/ShortcutSheet')).ShortcutSheet }))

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
  const { Component } = SCREENS[screen]

  useEffect(() => bridge.watch('navigate', (place) => place && navigate(place)), [])
  useShortcuts('Go to', [
    ...SCREEN_ORDER.map((each, index) => ({
      key: String(index + 1),
      label: SCREENS[each].label,
      run: () => navigate({ screen: each }),
    })),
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
          <Suspense>
            <Component />
          </Suspense>
        </ErrorBoundary>
      </main>
      <Suspense>{isSheetOpen && <ShortcutSheet onClose={() => setSheetOpen(false)} />}</Suspense>
    </div>
  )
}
