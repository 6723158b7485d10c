import { Keyboard } from 'lucide-react'
import { SCREEN_TITLES, SCREENS } from '../../shared/api/session'
import { grouped } from '../../shared/protocol/base/text'
import { Brand } from '../components/Brand'
import { Button } from '../components/Button'
import { Icon } from '../components/Icon'
import { ToastOutlet } from '../components/Toast'
import { DecisionToasts } from '../decisions/DecisionToasts'
import { openDialog } from '../state/dialogs'
import { navigate, usePlace, type Screen } from '../state/navigation'
import { useTopic } from '../state/topics'
import { SCREEN_PARTS } from './screens'
import { SyncStatus } from './SyncStatus'

function ScreenLink({ screen, isCurrent }: { screen: Screen; isCurrent: boolean }) {
  const queue = useTopic('queue')
  const { icon, count: countIn } = SCREEN_PARTS[screen]
  const count = (queue && countIn?.(queue)) ?? 0
  return (
    <a
      href={`#${screen}`}
      draggable={false}
      aria-current={isCurrent ? 'page' : undefined}
      aria-description={count > 0 ? grouped(count) : undefined}
      onClick={(event) => {
        event.preventDefault()
        navigate({ screen })
      }}
    >
      <Icon name={icon} />
      {SCREEN_TITLES[screen]}
      {count > 0 && <span aria-hidden>{grouped(count)}</span>}
    </a>
  )
}

export function Sidebar() {
  const current = usePlace((place) => place.screen)
  // These offer the undo under their own list.
  const hasOwnUndo = current === 'inbox' || current === 'set-aside'
  return (
    <header className="sidebar">
      <Brand />
      <nav aria-label="Screens">
        {SCREENS.map((screen) => (
          <ScreenLink key={screen} screen={screen} isCurrent={screen === current} />
        ))}
      </nav>
      <div className="sidebar-toasts">
        <ToastOutlet />
        {!hasOwnUndo && <DecisionToasts />}
      </div>
      <Button variant="quiet" icon={Keyboard} shortcut="?" onClick={() => openDialog({ name: 'shortcuts' })}>
        Shortcuts
      </Button>
      <Button variant="quiet" icon="search" shortcut="Mod+K" onClick={() => openDialog({ name: 'palette' })}>
        Go to
      </Button>
      <SyncStatus />
    </header>
  )
}
