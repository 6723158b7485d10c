import { useEffect, useRef } from 'react'
import { grouped } from '../../../shared/protocol/base/text'
import { overlapping, spansMatching } from '../../../shared/review/text/spans'
import { IconButton } from '../Button'
import { TextField } from '../fields'
import type { Sheet, Sheets } from './sheet'

/** `index` is the match that is in view. `openings` counts each Ctrl+F, which takes the focus back to the field. */
export type Search = { query: string; index: number; openings: number }

const MOST_MATCHES = 1000

/** Case and wrapping do not count. In the old text, only what was removed is searched: the rest is in the new one. */
export function withMatches({ before, after }: Sheets, query: string): Sheets {
  const words = query.split(/\s+/).filter(Boolean)
  if (words.length === 0) return { before, after }
  const pattern = new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('\\s+'), 'giu')
  const matchesIn = ({ lines }: Sheet) => spansMatching(lines.text, pattern)
  const removed = matchesIn(before).filter((match) => overlapping(before.marks, match).length > 0)
  return {
    before: { ...before, found: removed.slice(0, MOST_MATCHES) },
    after: { ...after, found: matchesIn(after).slice(0, MOST_MATCHES) },
  }
}

type Props = { search: Search; count: number; onChange: (search: Search | null) => void }

export function FindBar({ search, count, onChange }: Props) {
  const field = useRef<HTMLInputElement>(null)
  useEffect(() => {
    field.current?.focus()
    field.current?.select()
  }, [search.openings])
  const step = (by: number): void => onChange({ ...search, index: count > 0 ? (search.index + by + count) % count : 0 })
  const total = `${grouped(count)}${count >= MOST_MATCHES ? ' or more' : ''}`
  return (
    <div className="diff-find">
      <TextField
        ref={field}
        label="Find in the text"
        isLabelHidden
        placeholder="Find, also in folded lines"
        value={search.query}
        onChange={(query) => onChange({ ...search, query, index: 0 })}
        onKeyDown={(event) => {
          if (event.nativeEvent.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return
          event.preventDefault()
          if (event.key === 'Escape') onChange(null)
          else step(event.shiftKey ? -1 : 1)
        }}
      />
      <span className="muted small" aria-live="polite">
        {search.query.trim() && (count > 0 ? `${Math.min(search.index + 1, count)} of ${total}` : 'Not found')}
      </span>
      <IconButton size="small" icon="up" label="Previous match" disabled={count === 0} onClick={() => step(-1)} />
      <IconButton size="small" icon="down" label="Next match" disabled={count === 0} onClick={() => step(1)} />
      <IconButton size="small" icon="close" label="Close find" onClick={() => onChange(null)} />
    </div>
  )
}
