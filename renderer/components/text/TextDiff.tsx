import { useMemo, useState, type ReactNode } from 'react'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { diffTexts, plainRows, type Diff, type DiffRow } from '../../../shared/review/text/diff-old'
import { foldRows, pairRows, type RowPair, type Section } from '../../../shared/review/text/diff-layout'
import { counted, grouped } from '../../../shared/protocol/base/text'
import { useShortcuts } from '../../shortcuts/shortcuts'
import { DiffLine } from './DiffLine'
import { Gradually } from './Gradually'
import './text.css'

type Props = {
  label: string
  /** Null when there is nothing to compare with: `after` is then shown whole and unmarked. */
  before: string | null
  after: string
  /** What the text is compared with, such as "against the draft you accepted on 3 March". */
  caption?: ReactNode
  /** Set it on one diff of a screen, at most. */
  hasShortcuts?: boolean
}
type Item = { row: DiffRow } | { pair: RowPair } | { fold: Section }

const useLayout = create(persist(() => ({ isSideBySide: false }), { name: 'diff-layout', version: 1 }))

function summarize({ rows, addedWords, removedWords, isCoarse }: Diff): string {
  if (rows.every(({ kind }) => kind === 'same')) return 'No change'
  if (addedWords + removedWords === 0) return 'Only spacing, punctuation or hidden characters change'
  return `+${grouped(addedWords)} −${grouped(removedWords)} words${isCoarse ? ' (too many changes to mark each word)' : ''}`
}

function drawItem(item: Item, key: number): ReactNode {
  if ('fold' in item) return <Fold key={`fold ${item.fold.start}`} section={item.fold} />
  if ('row' in item) return <DiffLine key={key} row={item.row} />
  return (
    <div key={key} className="diff-pair">
      <DiffLine row={item.pair.left} side="before" />
      <DiffLine row={item.pair.right} side="after" />
    </div>
  )
}

const toItems = (rows: DiffRow[], isSideBySide: boolean): Item[] =>
  isSideBySide ? pairRows(rows).map((pair) => ({ pair })) : rows.map((row) => ({ row }))

function Fold({ section }: { section: Section }): ReactNode {
  const { isSideBySide } = useLayout()
  const [opened, setOpened] = useState<Section | null>(null)
  const isOpen = opened === section
  const items = useMemo(() => (isOpen ? toItems(section.rows, isSideBySide) : []), [isOpen, section, isSideBySide])
  return (
    <>
      <button
        type="button"
        className="diff-fold"
        aria-expanded={isOpen}
        onClick={() => setOpened(isOpen ? null : section)}
      >
        {counted(section.rows.length, 'unchanged line')}
      </button>
      <Gradually items={items} draw={drawItem} />
    </>
  )
}

function DiffShortcuts({ toggleLayout, toggleWhole }: Record<'toggleLayout' | 'toggleWhole', () => void>): null {
  useShortcuts('Diff', [
    { key: 'v', label: 'Unified or side by side', run: toggleLayout },
    { key: 'f', label: 'Full text', run: toggleWhole },
  ])
  return null
}

export function TextDiff({ label, before, after, caption, hasShortcuts }: Props): ReactNode {
  const { isSideBySide } = useLayout()
  const diff = useMemo(() => (before === null ? null : diffTexts(before, after)), [before, after])
  // Remembering which diff it was asked for means that the next draft opens on its changes again.
  const [wholeFor, setWholeFor] = useState<Diff | null>(null)
  const isWhole = !diff || wholeFor === diff
  const items = useMemo(() => {
    if (isWhole) return toItems(plainRows(after), false)
    return foldRows(diff.rows).flatMap((fold): Item[] =>
      fold.isFoldable ? [{ fold }] : toItems(fold.rows, isSideBySide),
    )
  }, [diff, after, isWhole, isSideBySide])

  const toggleWhole = (): void => setWholeFor(isWhole ? null : diff)
  const setLayout = (choice: boolean): void => {
    setWholeFor(null)
    useLayout.setState({ isSideBySide: choice })
  }
  const layoutButton = (name: string, choice: boolean): ReactNode => (
    <button type="button" aria-pressed={!isWhole && isSideBySide === choice} onClick={() => setLayout(choice)}>
      {name}
    </button>
  )
  return (
    <div className="text-diff" role="group" aria-label={label}>
      <div className="diff-header">
        <strong>{label}</strong>
        <span className="diff-summary">
          {diff && summarize(diff)}
          {diff && caption && ', '}
          {caption ?? (!diff && 'Current value unknown')}
        </span>
        {diff && (
          <span className="diff-views">
            {hasShortcuts && <DiffShortcuts toggleLayout={() => setLayout(!isSideBySide)} toggleWhole={toggleWhole} />}
            {layoutButton('Unified', false)}
            {layoutButton('Side by side', true)}
            <button type="button" aria-pressed={isWhole} onClick={toggleWhole}>
              Full text
            </button>
          </span>
        )}
      </div>
      <div className="diff-body">
        {items.length > 0 ? (
          <Gradually items={items} draw={drawItem} />
        ) : (
          <p className="diff-empty">The text is empty.</p>
        )}
      </div>
    </div>
  )
}
