import { useEffect } from 'react'
import { ErrorBoundary } from '../components/ErrorBoundary'
import { lazily } from '../components/lazily'
import { SessionNotices } from '../setup/SessionNotices'
import { closeDialog, useDialog } from '../state/dialogs'
import { navigate, usePlace } from '../state/navigation'
import { useTopic, watchTopic } from '../state/topics'
import { SCREEN_PARTS } from './screens'
import { Sidebar } from './Sidebar'
import { useFrameActions } from './useFrameActions'
import './frame.css'

const AddAgentDialog = lazily(async () => (await import('../agents/AddAgentDialog')).AddAgentDialog)
const Palette = lazily(async () => (await import('./palette/Palette')).Palette)
const ShortcutSheet = lazily(async () => (await import('./ShortcutSheet')).ShortcutSheet)

function WindowTitle() {
  const pending = useTopic('queue')?.pending ?? 0
  useEffect(() => {
    document.title = pending > 0 ? `(${pending}) Countersign` : 'Countersign'
    return () => void (document.title = 'Countersign')
  }, [pending])
  return null
}

/** It comes before the screen, so that where both use a key the screen's later declaration wins. */
function FrameActions() {
  useFrameActions()
  return null
}

function OpenDialog() {
  const dialog = useDialog()
  switch (dialog?.name) {
    case 'add-agent':
      return <AddAgentDialog known={dialog.known} onClose={closeDialog} />
    case 'palette':
      return <Palette />
    case 'shortcuts':
      return <ShortcutSheet onClose={closeDialog} />
    case undefined:
      return null
  }
}

export function Frame() {
  const screen = usePlace((place) => place.screen)
  const { Component } = SCREEN_PARTS[screen]
  useEffect(() => watchTopic('navigate', (place) => place && navigate(place)), [])

  return (
    <div className="frame">
      <WindowTitle />
      <FrameActions />
      <Sidebar />
      <main>
        <div className="frame-notices">
          <SessionNotices />
        </div>
        <ErrorBoundary key={screen}>
          <Component />
        </ErrorBoundary>
      </main>
      <OpenDialog />
    </div>
  )
}
