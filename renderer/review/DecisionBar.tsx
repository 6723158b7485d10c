import { useRef, type ReactNode } from 'react'
import { REASON_LIMIT, type Verdict } from '../../shared/protocol/drafts/fields'
import { codePointCount } from '../../shared/protocol/base/text'
import { Button } from '../components/Button'
import { TextField } from '../components/fields'
import { useShortcuts } from '../shortcuts/shortcuts'

type Props = {
  reason: string
  onReason: (reason: string) => void
  onDecide: (verdict: Verdict) => void
  /** For a moment: what is on screen has only just appeared, or is about to be replaced. */
  isPaused: boolean
  /** The verdicts that cannot be given at all. */
  unavailable: readonly Verdict[]
  /** More buttons, before the three that decide. */
  children?: ReactNode
}

const BUTTONS: { verdict: Verdict; label: string; key: string }[] = [
  { verdict: 'superseded', label: 'Supersede', key: 's' },
  { verdict: 'declined', label: 'Decline', key: 'd' },
  { verdict: 'accepted', label: 'Accept', key: 'a' },
]

/** The only place from which a draft is decided. */
export function DecisionBar({ reason, onReason, onDecide, isPaused, unavailable, children }: Props) {
  const field = useRef<HTMLInputElement>(null)
  const length = codePointCount(reason.trim())
  const error = length > REASON_LIMIT ? `The reason has ${length} characters, and the limit is ${REASON_LIMIT}.` : null
  const isOff = (verdict: Verdict): boolean => error !== null || unavailable.includes(verdict)
  const attempt = (verdict: Verdict): void => void (isPaused || isOff(verdict) || onDecide(verdict))

  useShortcuts('Decide', [
    ...BUTTONS.toReversed().map(({ verdict, label, key }) => ({ key, label, run: () => attempt(verdict) })),
    { key: 'r', label: 'Write a reason', run: () => field.current?.focus() },
  ])

  return (
    <div className="decision-bar">
      <TextField
        ref={field}
        label="Reason"
        isLabelHidden
        placeholder="Reason for the agent (optional)"
        value={reason}
        error={error}
        onChange={onReason}
        onKeyDown={(event) => event.key === 'Enter' && !event.nativeEvent.isComposing && event.currentTarget.blur()}
      />
      <div className="cluster">
        {children}
        {BUTTONS.map(({ verdict, label, key }) => (
          <Button
            key={verdict}
            variant={verdict === 'accepted' ? 'primary' : 'default'}
            shortcut={key.toUpperCase()}
            aria-disabled={isPaused || isOff(verdict)}
            data-paused={(isPaused && !isOff(verdict)) || undefined}
            // The second click of a double click would land on the next draft.
            onClick={(event) => event.detail < 2 && attempt(verdict)}
          >
            {label}
          </Button>
        ))}
      </div>
    </div>
  )
}
