import { memo } from 'react'
import type { Change, Review } from '../../shared/api/inbox'
import { Banner } from '../components/Banner'
import { TextDiff } from '../components/text/TextDiff'
import { fieldLabels } from '../inbox/wording'
import { ValueChange } from './ValueChange'
import { fieldTitle, listed, sourceOf } from './wording'

function captionOf({ field, current, proposed }: Change, review: Review): string {
  const edited = proposed === review.request[field] ? '' : ', with your edits'
  if (!current) return `${review.action === 'create' ? 'new' : 'current value unknown'}${edited}`
  return `against ${current.value === null ? "Buzz Desktop's own default, by " : ''}${sourceOf(current.source)}${edited}`
}

/** Every proposed field against its current value. */
export const Changes = memo(function Changes({ review }: { review: Review }) {
  const prompt = review.changes.find((change) => change.field === 'systemPrompt')
  const values = review.changes.filter((change) => change !== prompt)
  const moved = review.changes.filter((change) => change.changedSinceSent).map((change) => change.field)
  return (
    <>
      {moved.length > 0 && review.state === 'pending' && (
        <Banner title={`The ${listed(fieldLabels(moved))} changed after this draft was sent.`}>
          The agent may not have seen the value that it would replace.
        </Banner>
      )}
      {values.length > 0 && (
        <dl className="card value-table">
          {values.map((change) => (
            <ValueChange
              key={change.field}
              label={fieldTitle(change.field)}
              before={change.current?.value ?? null}
              after={change.proposed}
              note={captionOf(change, review)}
            />
          ))}
        </dl>
      )}
      {prompt && (
        <TextDiff
          label="Prompt"
          hasShortcuts
          before={prompt.current?.value ?? null}
          after={prompt.proposed}
          caption={captionOf(prompt, review)}
        />
      )}
    </>
  )
})
