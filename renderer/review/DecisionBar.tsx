import { useRef, useState, type ReactNode } from 'react'
import { codePointCount } from '../../shared/protocol/base/text'
import { REASON_LIMIT, type Verdict } from '../../shared/protocol/drafts/fields'
import { Button } from '../components/Button'
import { TextArea } from '../components/fields'
import { announceTooSoon } from '../decisions/typing-guard'
import { useShortcuts } from '../shortcuts/shortcuts'
import './review.css'

type Props = {
  /** What is decided, for the palette: "this draft". */
  subject: string
  reason: string
  onReason: (reason: string) => void
  /** With it there is Request changes, a decline that needs a comment or a reason. */
  commentCount?: number
  onDecide: (verdict: Verdict) => void
  /** The verdicts that must wait a moment: what they would act on has only just appeared, or is being replaced. */
  paused: readonly Verdict[]
  /** The verdicts that cannot be given at all. */
  unavailable: readonly Verdict[]
  /** More buttons, before those that decide. */
  children?: ReactNode
}

type Choice = { verdict: Verdict; label: string; key: string; needsWords?: true }

const REQUEST_CHANGES: Choice = { verdict: 'declined', label: 'Request changes', key: 'D', needsWords: true }
const VERDICT_CHOICES: Choice[] = [
  { verdict: 'superseded', label: 'Supersede', key: 's' },
  { verdict: 'declined', label: 'Decline', key: 'd' },
  { verdict: 'accepted', label: 'Accept', key: 'a' },
]

/** The only place from which a draft is decided. */
export function DecisionBar(props: Props) {
  const { subject, reason, onReason, commentCount, onDecide, paused, unavailable, children } = props
  const field = useRef<HTMLTextAreaElement>(null)
  const [isAskingForWords, setAskingForWords] = useState(false)
  const length = codePointCount(reason.trim())
  const hasWords = length > 0 || Boolean(commentCount)
  const error = length > REASON_LIMIT ? `The reason has ${length} characters, and the limit is ${REASON_LIMIT}.` : null
  const isOff = (verdict: Verdict): boolean => error !== null || unavailable.includes(verdict)
  const choices = commentCount === undefined ? VERDICT_CHOICES : [REQUEST_CHANGES, ...VERDICT_CHOICES]

  function attempt({ verdict, needsWords }: Choice): void {
    if (isOff(verdict) || paused.includes(verdict)) return
    if (!needsWords || hasWords) return onDecide(verdict)
    setAskingForWords(true)
    field.current?.focus()
  }

  useShortcuts('Decide', [
    ...choices.toReversed().map((choice) => ({
      key: choice.key,
      label: `${choice.label} ${choice.needsWords ? 'to ' : ''}${subject}`,
      pace: 'triage' as const,
      run: () => (paused.includes(choice.verdict) ? announceTooSoon() : attempt(choice)),
    })),
    { key: 'r', label: 'Write a reason', pace: 'instant', run: () => field.current?.focus() },
  ])

  return (
    <div className="decision-bar">
      <TextArea
        ref={field}
        label="Reason"
        isLabelHidden
        maxRows={6}
        placeholder={isAskingForWords ? 'Say what should change' : 'Reason (the agent reads it)'}
        value={reason}
        error={error}
        onChange={onReason}
        onBlur={() => setAskingForWords(false)}
      />
      <div className="cluster">
        {children}
        {choices.map((choice) => (
          <Button
            key={choice.key}
            variant={choice.verdict === 'accepted' ? 'primary' : 'default'}
            shortcut={choice.needsWords ? undefined : choice.key.toUpperCase()}
            title={choice.needsWords && 'Decline, with your comments and reason (Shift D)'}
            aria-disabled={paused.includes(choice.verdict) || isOff(choice.verdict)}
            data-paused={(paused.includes(choice.verdict) && !isOff(choice.verdict)) || undefined}
            // The second click of a double click would land on the next draft, or leave the focus here for a Space.
            preventFocusOnPress
            onClick={(event) => event.detail < 2 && attempt(choice)}
          >
            {choice.label}
          </Button>
        ))}
      </div>
    </div>
  )
}
