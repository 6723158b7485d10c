import { useEffect, useState } from 'react'
import { Button } from '../components/Button'
import { useShortcuts } from '../shortcuts/shortcuts'
import { useTopic } from '../state/topics'
import { undo } from './decide'
import { DecisionName } from './DecisionName'
import { SetbackBanner } from './SetbackBanner'
import './decisions.css'

function Countdown({ untilMs }: { untilMs: number }) {
  const [nowMs, setNowMs] = useState(Date.now)
  const leftMs = untilMs - nowMs
  useEffect(() => {
    if (leftMs <= 0) return
    const timer = setTimeout(() => setNowMs(Date.now()), leftMs % 1000 || 1000)
    return () => clearTimeout(timer)
  }, [leftMs])
  return (
    <span className="toast-countdown" aria-hidden>
      · {leftMs > 0 ? `sends in ${Math.ceil(leftMs / 1000)} s` : 'sending'}
    </span>
  )
}

/** Offers to undo the latest decision that has not left yet, and says what the last action could not do. */
export function UndoToast({ isFloating = false }: { isFloating?: boolean }) {
  const undoable = useTopic('decisions')?.filter((decision) => decision.state === 'undoable') ?? []
  const [latest] = undoable
  const undoLatest = (): void => void (latest && undo(latest.batch))
  useShortcuts('Decide', [{ key: 'z', label: 'Undo the latest decision', run: undoLatest }])

  return (
    <div className="toasts" data-floating={isFloating || undefined}>
      <SetbackBanner />
      <div aria-live="polite">
        {latest && (
          <div className="toast">
            <DecisionName decisions={undoable.filter((decision) => decision.batch === latest.batch)} />
            <Countdown key={latest.batch} untilMs={latest.undoUntilMs} />
            <Button shortcut="Z" onClick={(event) => event.detail < 2 && undoLatest()}>
              Undo
            </Button>
          </div>
        )}
      </div>
    </div>
  )
}
