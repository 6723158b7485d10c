import { useState } from 'react'
import type { Change, DeclinedDraft } from '../../shared/api/inbox'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { RelativeTime } from '../components/RelativeTime'
import { AgentText } from '../components/text/AgentText'
import { useShortcuts } from '../shortcuts/shortcuts'
import { Comparison } from './Comparison'

/** Reminds the owner of the draft that they turned down, and shows what the agent made of their comments. */
export function DeclinedBefore({ declined, changes }: { declined: DeclinedDraft; changes: Change[] }) {
  const { decidedAt, values, reason, comments, isRepeat } = declined
  const [isOpen, setOpen] = useState(comments.length > 0)
  const toggle = (): void => setOpen(!isOpen)
  useShortcuts('Review', [
    { key: 'W', label: 'Show or hide what changed since you last looked', disabled: isRepeat, run: toggle },
  ])
  const when = <RelativeTime at={decidedAt} />
  const why = reason && (
    <>
      Your reason: “<AgentText text={reason} />”
    </>
  )
  if (isRepeat) return <Banner title={<>This repeats a draft that you declined {when}.</>}>{why}</Banner>

  return (
    <div className="card aside">
      <div className="aside-summary">
        <p>
          <strong>
            You {comments.length > 0 ? 'asked for changes to' : 'declined'} the last draft {when}.
          </strong>{' '}
          {why}
        </p>
        <Button size="small" aria-expanded={isOpen} onClick={toggle}>
          {isOpen ? 'Hide' : 'What changed since'}
        </Button>
      </div>
      {isOpen && (
        <Comparison
          label="Since you last looked"
          from={values}
          to={Object.fromEntries(changes.map(({ key, sent }) => [key, sent]))}
          comments={comments}
        />
      )}
    </div>
  )
}
