import { Fragment, useMemo, useRef, useState, type ReactNode } from 'react'
import type { Diff } from '../../../shared/review/text/diff'
import {
  layOut,
  reachOf,
  wholeText,
  withFoldsOpen,
  type Fold,
  type Item,
  type LayoutChanges,
  type Row,
  type SideName,
} from '../../../shared/review/text/diff-layout'
import { overlapping } from '../../../shared/review/text/spans'
import type { CommentList, LineComment } from './Comments'
import { DiffBar, LayoutBar, type Selection } from './DiffBar'
import { DiffRow } from './DiffRow'
import { useExactCopy } from './exact-copy'
import { FindBar, withMatches, type Search } from './FindBar'
import { Gradually } from './Gradually'
import { isSwallowed, placeKey, placesOf, type Place, type Sheets } from './sheet'
import { useComments } from './useComments'

export type View = 'unified' | 'split' | 'full'

export type ReviewProps = {
  /** With it, each change has a number and a checkbox. */
  selection?: Selection | undefined
  comments?: CommentList | undefined
  /** Comments on an earlier draft, shown under the line that they quote, or else at the top. */
  earlierComments?: readonly LineComment[] | undefined
  /** Each new object unfolds that line and scrolls to it. */
  jump?: Place | null | undefined
}

type Props = ReviewProps & {
  compared: { diff: Diff; layout: LayoutChanges } | null
  sheets: Sheets
  view: View
  isProse: boolean
  search: Search | null
  onSearch: (search: Search | null) => void
}

const keyOf = (item: Item): string =>
  item.kind === 'row' ? `${item.before} ${item.after}` : `bar ${item.change || item.above?.id}`

/** A row for each match that begins in it, from top to bottom. */
const rowsOfMatches = (rows: Row[], sheets: Sheets): Row[] =>
  rows.flatMap((row) =>
    placesOf(row).flatMap(({ side, line }) => {
      const reach = reachOf(sheets[side].lines, line - 1)
      return overlapping(sheets[side].found, reach).flatMap(({ start }) => (start >= reach.start ? row : []))
    }),
  )

export function DiffBody(props: Props): ReactNode {
  const { compared, view, isProse, search, selection, jump } = props
  const query = search?.query ?? ''
  const sheets = useMemo(() => withMatches(props.sheets, query), [props.sheets, query])
  const { places, open, drawAt, drawOthers } = useComments(props.sheets, props.comments, props.earlierComments)
  const [opened, setOpened] = useState<ReadonlySet<string>>(new Set())
  const [showsLayout, setShowsLayout] = useState(!isProse)
  const body = useRef<HTMLDivElement>(null)
  useExactCopy(body, sheets)

  const items = useMemo(() => {
    const isPinned = (side: SideName, line: number): boolean => {
      const { lines, hidden, found } = sheets[side]
      const isTouched = (side === 'after' ? [hidden, found] : [found]).some(
        (spans) => spans.length > 0 && overlapping(spans, reachOf(lines, line)).length > 0,
      )
      return (
        isTouched || places.has(placeKey({ side, line: line + 1 })) || (jump?.side === side && jump.line === line + 1)
      )
    }
    const all: Item[] =
      !compared || view === 'full'
        ? wholeText(sheets.after.lines)
        : withFoldsOpen(layOut(compared.diff, { isSplit: view === 'split', showsLayout, isPinned }), ({ id }) =>
            opened.has(id),
          )
    return all.filter((item) => item.kind === 'bar' || !isSwallowed(item, sheets))
  }, [compared, sheets, view, showsLayout, opened, places, jump])

  const rows = useMemo(() => items.filter((item) => item.kind === 'row'), [items])
  const drawnPlaces = useMemo(() => new Set(rows.flatMap(placesOf).map(placeKey)), [rows])
  const tabStops = useMemo(() => new Set(items.filter((_, i) => items[i - 1]?.kind !== 'row')), [items])
  const matches = useMemo(() => (query ? rowsOfMatches(rows, sheets) : []), [query, rows, sheets])
  const targetOf = (row: Row): object | undefined => {
    if (search && query) return matches[search.index] === row ? search : undefined
    return jump && row[jump.side] === jump.line - 1 ? jump : undefined
  }
  const toggle = ({ id }: Fold): void =>
    setOpened(new Set(opened.has(id) ? [...opened].filter((each) => each !== id) : [...opened, id]))

  const draw = (item: Item): ReactNode =>
    item.kind === 'bar' ? (
      <DiffBar
        key={keyOf(item)}
        bar={item}
        diff={compared!.diff}
        selection={selection}
        opened={opened}
        onToggle={toggle}
      />
    ) : (
      <Fragment key={keyOf(item)}>
        <DiffRow
          row={item}
          sheets={sheets}
          view={compared ? view : 'full'}
          isLeftOut={selection?.leftOut.includes(item.change) ?? false}
          target={targetOf(item)}
          onComment={open}
          isTabStop={tabStops.has(item)}
        />
        {placesOf(item).map((place) => (
          <Fragment key={place.side}>{drawAt(place)}</Fragment>
        ))}
      </Fragment>
    )

  return (
    <>
      {search && <FindBar search={search} count={matches.length} onChange={props.onSearch} />}
      <div className="diff-body" ref={body}>
        {drawOthers((key) => drawnPlaces.has(key))}
        {items.length > 0 ? <Gradually items={items} draw={draw} /> : <p className="diff-empty">The text is empty.</p>}
        {compared && view !== 'full' && (
          <LayoutBar
            layout={compared.layout}
            selection={selection}
            isShown={showsLayout}
            onToggle={() => setShowsLayout(!showsLayout)}
          />
        )}
      </div>
    </>
  )
}
