import { MessageSquare } from 'lucide-react'
import type { ReactNode, Ref } from 'react'
import { codePointCount, firstCodePoints, grouped } from '../../../shared/protocol/base/text'
import { COMMENT_LIMITS } from '../../../shared/protocol/drafts/fields'
import type { Comment } from '../../../shared/protocol/drafts/payloads'
import type { Lines } from '../../../shared/review/text/lines'
import { Button, IconButton } from '../Button'
import { TextArea } from '../fields'
import { Icon } from '../Icon'
import { AgentText } from './AgentText'
import type { Place, Sheets } from './sheet'

export type LineComment = Omit<Comment, 'setting'>
/** A comment is in the list from the moment that its box opens, so its text may be empty. */
export type CommentList = { list: readonly LineComment[]; onChange: (list: LineComment[]) => void }

export const quoteOf = (lines: Lines, line: number): string =>
  firstCodePoints(lines.all[line - 1]?.replace(/\r$/, '') ?? '', COMMENT_LIMITS.quote)

/** Where the line that a comment quotes now stands, if it still does. */
export function currentPlace({ side, line, quote }: LineComment, sheets: Sheets): Place | undefined {
  const { lines } = sheets[side]
  if (line <= lines.all.length && quoteOf(lines, line) === quote) return { side, line }
  const index = quote.trim() === '' ? -1 : lines.all.findIndex((each) => each.startsWith(quote))
  return index < 0 ? undefined : { side, line: index + 1 }
}

type BoxProps = { comment: LineComment; isPlaced: boolean; children: ReactNode }

function CommentBox({ comment, isPlaced, children }: BoxProps) {
  return (
    <div className="diff-comment">
      {!isPlaced && (
        <p className="diff-comment-quote">
          On line {comment.line}: <AgentText text={comment.quote} />
        </p>
      )}
      <Icon name={MessageSquare} />
      {children}
    </div>
  )
}

export function EarlierComment({ comment, isPlaced }: Omit<BoxProps, 'children'>) {
  return (
    <CommentBox comment={comment} isPlaced={isPlaced}>
      <p className="diff-comment-text">
        <AgentText text={comment.text} />
      </p>
      <span className="muted small">Your earlier comment</span>
    </CommentBox>
  )
}

type Props = Omit<BoxProps, 'children'> & {
  comments: CommentList
  isEditing: boolean
  onEdit: () => void
  fieldRef: Ref<HTMLTextAreaElement>
}

export function UnsentComment({ comment, isPlaced, comments: { list, onChange }, isEditing, onEdit, fieldRef }: Props) {
  const excess = codePointCount(comment.text) - COMMENT_LIMITS.text
  return (
    <CommentBox comment={comment} isPlaced={isPlaced}>
      {isEditing ? (
        <TextArea
          label="Comment"
          isLabelHidden
          ref={fieldRef}
          className="diff-comment-text"
          placeholder="What should change? The agent reads this."
          error={
            excess > 0
              ? `A comment can have ${grouped(COMMENT_LIMITS.text)} characters. Remove ${grouped(excess)}.`
              : null
          }
          value={comment.text}
          onChange={(text) => onChange(list.map((each) => (each === comment ? { ...each, text } : each)))}
        />
      ) : (
        <p className="diff-comment-text" dir="auto">
          {comment.text}
        </p>
      )}
      <span className="muted small">Your comment, not sent yet</span>
      {!isEditing && (
        <Button variant="link" size="small" aria-label={`Change the comment on line ${comment.line}`} onClick={onEdit}>
          Change
        </Button>
      )}
      <IconButton
        size="small"
        icon="close"
        label={`Delete the comment on line ${comment.line}`}
        onClick={() => onChange(list.filter((each) => each !== comment))}
      />
    </CommentBox>
  )
}
