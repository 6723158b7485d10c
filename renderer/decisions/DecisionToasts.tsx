import { useEffect, useState } from 'react'
import { Button } from '../components/Button'
import { Toast } from '../components/Toast'
import { useShortcuts } from '../shortcuts/shortcuts'
import { useTopic } from '../state/topics'
import { undo, useDeciding } from './decide'
import { DecisionName } from './DecisionName'
import { ShortfallBanner } from './ShortfallBanner'
import { useIgnoredKeys } from './typing-guard'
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
      {leftMs > 0 ? `Sends in ${Math.ceil(leftMs / 1000)} s` : 'Sending'}
    </span>
  )
}

function UndoOffer() {
  const undoable = useTopic('decisions')?.filter((decision) => decision.state === 'undoable') ?? []
  const [latest] = undoable
  const undoLatest = (): void => void (latest && undo(latest.batch))
  useShortcuts('Decide', [
    { key: 'z', label: 'Undo the latest decision', pace: 'triage', disabled: !latest, run: undoLatest },
  ])
  if (!latest) return null
  const button = (
    // The second click of a double click would undo the decision before.
    <Button size="small" shortcut="Z" onClick={(event) => event.detail < 2 && undoLatest()}>
      Undo
    </Button>
  )
  return (
    <Toast action={button}>
      <DecisionName decisions={undoable.filter((decision) => decision.batch === latest.batch)} />
      <Countdown key={latest.undoUntilMs} untilMs={latest.undoUntilMs} />
    </Toast>
  )
}

function IgnoredKeysNotice() {
  const ignored = useIgnoredKeys()
  if (!ignored) return null
  if (ignored.cause === 'too-soon')
    return <Toast tone="warning">That key came too soon, so it was ignored. Pause, and press it again.</Toast>
  return (
    <Toast tone="warning">
      That looked like typing, so the keys were ignored{ignored.hasTakenBack && ' and what they did was taken back'}.
      Click or pause to use shortcuts again.
    </Toast>
  )
}

/** Offers to undo the latest decision, and says what the last action could not do. It is in the flow of its pane. */
export function DecisionToasts() {
  const shortfall = useDeciding((state) => state.shortfall)
  return (
    <div className="decision-toasts">
      {shortfall && <ShortfallBanner shortfall={shortfall} />}
      <div aria-live="polite">
        <IgnoredKeysNotice />
        <UndoOffer />
      </div>
    </div>
  )
}
