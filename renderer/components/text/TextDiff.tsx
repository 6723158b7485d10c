import { useMemo, useState, type ReactNode } from 'react'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { counted } from '../../../shared/protocol/base/text'
import { diffTexts, movesOf, type Diff } from '../../../shared/review/text/diff'
import { layoutChanges, type LayoutChanges } from '../../../shared/review/text/diff-layout'
import { Lines } from '../../../shared/review/text/lines'
import { useShortcuts, type Shortcut } from '../../shortcuts/shortcuts'
import { WordCounts } from '../Badge'
import { Segmented } from '../Segmented'
import { AgentText } from './AgentText'
import { describeLayout } from './DiffBar'
import { DiffBody, type ReviewProps, type View } from './DiffBody'
import type { Search } from './FindBar'
import { sheetOf, type Place } from './sheet'
import './diff.css'

type Props = ReviewProps & {
  label: string
  /** Null when there is nothing to compare with: `after` is then shown whole and unmarked. */
  before: string | null
  after: string
  /** What the text is compared with, such as "against the draft you accepted on 3 March". */
  caption?: ReactNode
  /** For a file. Unless its name says that it is prose, lines that were re-wrapped are not folded. */
  path?: string | undefined
  /** Before the label, such as the checkbox for the whole text. */
  leading?: ReactNode
  /** At the end of the header. */
  actions?: ReactNode
  /** Set it on one diff of a screen, at most. */
  hasShortcuts?: boolean
}

const PROSE_FILE = /\.(?:md|mdc|mdx|markdown|txt|prompt)$/i
const VIEWS = [
  { value: 'unified', label: 'Unified' },
  { value: 'split', label: 'Split' },
  { value: 'full', label: 'Full text' },
] as const

const useLayout = create(persist(() => ({ isSideBySide: false }), { name: 'diff-layout', version: 1 }))

function describeMoves({ steps, after, added }: Diff): string[] {
  const headings = movesOf(steps).map((move) => after.headingsIn(move.after))
  const counts = {
    section: headings.reduce((sum, count) => sum + count, 0),
    passage: headings.filter((count) => count === 0).length,
    sentence: added.filter(({ twin }) => twin !== undefined).length,
  }
  return Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? `${counted(count, noun)} moved` : []))
}

function Summary({ diff, layout }: { diff: Diff; layout: LayoutChanges }): ReactNode {
  if (diff.changeCount === 0) return 'No change'
  const hasWords = diff.addedWords + diff.removedWords > 0
  const notes = [
    hasWords ? ' words' : 'The same words',
    ...describeMoves(diff),
    ...describeLayout(layout),
    ...(diff.isCoarse ? ['too many changes to mark each word, so some passages are marked whole'] : []),
  ]
  return (
    <>
      {hasWords && <WordCounts added={diff.addedWords} removed={diff.removedWords} />}
      {notes.join(' · ')}
    </>
  )
}

function DiffShortcuts({ shortcuts }: { shortcuts: Shortcut[] }): null {
  useShortcuts('Diff', shortcuts)
  return null
}

export function TextDiff({
  label,
  before,
  after,
  caption,
  path,
  leading,
  actions,
  hasShortcuts,
  ...review
}: Props): ReactNode {
  const { isSideBySide } = useLayout()
  const { compared, sheets } = useMemo(() => {
    if (before === null)
      return { compared: null, sheets: { before: sheetOf(new Lines('')), after: sheetOf(new Lines(after)) } }
    const diff = diffTexts(before, after)
    return {
      compared: { diff, layout: layoutChanges(diff) },
      sheets: { before: sheetOf(diff.before, diff.removed), after: sheetOf(diff.after, diff.added) },
    }
  }, [before, after])
  // Another text opens on its changes again, and so does a jump, which may be to a line that only the old text has.
  const [fullFor, setFullFor] = useState<{ after: string; jump: Place | null | undefined }>()
  const [search, setSearch] = useState<Search | null>(null)
  const isFull = fullFor?.after === after && fullFor.jump === review.jump
  const view: View = isFull ? 'full' : isSideBySide ? 'split' : 'unified'
  const show = (choice: View): void => {
    setFullFor(choice === 'full' ? { after, jump: review.jump } : undefined)
    if (choice !== 'full') useLayout.setState({ isSideBySide: choice === 'split' })
  }
  const find = (): void => setSearch({ query: '', index: 0, ...search, openings: (search?.openings ?? 0) + 1 })
  const shortcuts = [
    {
      key: 'v',
      label: 'Switch between unified and split',
      run: () => show(isSideBySide ? 'unified' : 'split'),
      disabled: !compared,
    },
    {
      key: 'f',
      label: 'Show or hide the full text',
      run: () => (isFull ? setFullFor(undefined) : show('full')),
      disabled: !compared,
    },
    { key: 'Mod+f', label: 'Find in the text', run: find },
  ]

  return (
    <div className="card text-diff" role="group" aria-label={label}>
      <div className="card-header">
        {leading}
        <strong>
          <AgentText text={label} isOneLine />
        </strong>
        <span className="diff-summary">
          {compared && <Summary {...compared} />}
          {compared && caption && ' · '}
          {caption ?? (!compared && 'Current value unknown')}
        </span>
        {hasShortcuts && <DiffShortcuts shortcuts={shortcuts} />}
        {compared && <Segmented label="View" options={VIEWS} value={view} onChange={show} />}
        {actions}
      </div>
      <DiffBody
        {...review}
        {...{ compared, sheets, view, search }}
        isProse={path === undefined || PROSE_FILE.test(path)}
        onSearch={setSearch}
      />
    </div>
  )
}
