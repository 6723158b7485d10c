import { grouped } from '../../shared/protocol/base/text'
import { Button } from '../components/Button'
import { navigate, usePlace } from '../state/navigation'
import { useTopic } from '../state/topics'
import { SCREEN_ORDER, SCREENS } from './screens'
import { SyncStatus } from './SyncStatus'

export function Sidebar({ onShowShortcuts }: { onShowShortcuts: () => void }) {
  const current = usePlace((place) => place.screen)
  const queue = useTopic('queue')
  return (
    <header className="sidebar">
      <p className="sidebar-name">Countersign</p>
      <nav aria-label="Screens">
        {SCREEN_ORDER.map((screen) => {
          const count = (queue && SCREENS[screen].count?.(queue)) ?? 0
          return (
            <a
              key={screen}
              href={`#${screen}`}
              draggable={false}
              aria-current={screen === current ? 'page' : undefined}
              aria-description={count > 0 ? grouped(count) : undefined}
              onClick={(event) => {
                event.preventDefault()
                navigate({ screen })
              }}
            >
              {SCREENS[screen].label}
              {count > 0 && <span aria-hidden>{grouped(count)}</span>}
            </a>
          )
        })}
      </nav>
      <Button className="sidebar-help" variant="quiet" size="small" shortcut="?" onClick={onShowShortcuts}>
        Shortcuts
      </Button>
      <SyncStatus />
    </header>
  )
}
