import type { ReactNode } from 'react'
import type { Change, Review } from '../../shared/api/inbox'
import { byteCount, counted, grouped } from '../../shared/protocol/base/text'
import { pathOf } from '../../shared/protocol/drafts/request'
import { Button } from '../components/Button'
import type { LineComment } from '../components/text/Comments'
import type { Place } from '../components/text/sheet'
import { TextDiff } from '../components/text/TextDiff'
import { useShortcuts } from '../shortcuts/shortcuts'
import { navigate } from '../state/navigation'
import type { UpdateWork } from './saved-work'
import { capitalised, settingTitle } from '../components/setting/names'
import { sourceNote } from './wording'
import { selectionOf, valueToSign, withSelection, type Work } from './work'

type Props = { review: Review; change: Change; work: Work; update: UpdateWork; leading: ReactNode; jump: Place | null }

function sizeNote(before: string | null, after: string | null): string {
  if (after === null) return before === null ? 'deleted' : `deletes the file, all ${counted(byteCount(before), 'byte')}`
  const size = counted(byteCount(after), 'byte')
  return before === null ? size : `${size}, from ${grouped(byteCount(before))}`
}

function captionOf(change: Change, work: Work): string | undefined {
  const { key, current, isNew, sent } = change
  const isFile = pathOf(key) !== undefined
  const before = current?.value ?? null
  const notes = [
    !current && !isNew && 'current value unknown',
    (isNew || (isFile && current?.value === null)) && (isFile ? 'new file' : 'new'),
    !isFile && current?.value === null && 'replaces Buzz Desktop’s own default',
    current && sourceNote(current.source),
    isFile && sizeNote(before, valueToSign(work, change)),
    before === null && work.leftOut.includes(key) && 'left out',
    (selectionOf(work, change)?.after ?? valueToSign(work, change)) !== sent &&
      (work.mergedWith[key] ? 'merged with the current text' : 'with your edits'),
  ].filter(Boolean)
  if (notes.length === 0) return undefined
  return before === null ? capitalised(notes.join(' · ')) : notes.join(' · ')
}

/** A prompt or a file against its current text, with the changes to pick from and the comments on its lines. */
export function TextChange({ review, change, work, update, leading, jump }: Props) {
  const { key, current, isNew } = change
  const { id, action, target, declined } = review
  const isPending = review.state === 'pending'
  const selection = selectionOf(work, change)

  const canEnterPrompt =
    isPending && review.sender.trust !== 'revoked' && key === 'systemPrompt' && !current && !isNew && target !== null
  const enterPrompt = (): void =>
    navigate({ screen: 'agents', agent: target?.key, draftId: id, intent: 'enter-prompt' })
  useShortcuts('Review', [
    { key: 'P', label: 'Enter the prompt that the agent runs now', disabled: !canEnterPrompt, run: enterPrompt },
  ])

  const comments = {
    list: work.comments,
    onChange: (list: LineComment[]) =>
      update((latest) => ({ ...latest, comments: list.map((comment) => ({ ...comment, setting: key })) })),
  }
  const picking = selection && {
    leftOut: selection.leftOut,
    onChange: (leftOut: number[]) =>
      update((latest) => withSelection(latest, action, change, { ...selection, leftOut })),
  }

  return (
    <TextDiff
      label={settingTitle(key)}
      path={pathOf(key)}
      hasShortcuts
      before={current?.value ?? null}
      after={selection?.after ?? valueToSign(work, change) ?? ''}
      caption={captionOf(change, work)}
      leading={leading}
      actions={
        canEnterPrompt && (
          <Button size="small" className="push-end" onClick={enterPrompt}>
            Enter the current prompt
          </Button>
        )
      }
      selection={(isPending && picking) || undefined}
      comments={comments}
      earlierComments={declined?.isRepeat ? declined.comments : undefined}
      jump={jump}
    />
  )
}
