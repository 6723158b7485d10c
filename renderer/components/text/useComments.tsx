import { useCallback, useLayoutEffect, useMemo, useRef, useState, type ReactNode } from 'react'
import { groupBy } from '../../../shared/protocol/base/collections'
import { COMMENT_LIMITS } from '../../../shared/protocol/drafts/fields'
import { showToast } from '../Toast'
import { currentPlace, EarlierComment, quoteOf, UnsentComment, type CommentList, type LineComment } from './Comments'
import { placeKey, type Place, type Sheets } from './sheet'

type Comments = {
  /** The `placeKey` of each commented line. It keeps its identity while only the comments' words change. */
  places: ReadonlySet<string>
  /** Undefined where commenting is not offered. */
  open: ((place: Place) => void) | undefined
  drawAt: (place: Place) => ReactNode
  /** The comments that have no row to stand under, each with the line that it quotes. */
  drawOthers: (hasRow: (key: string) => boolean) => ReactNode
}

const NOWHERE = ''

export function useComments(
  sheets: Sheets,
  unsent: CommentList | undefined,
  earlier: readonly LineComment[] = [],
): Comments {
  const [editing, setEditing] = useState<string>()
  // The box takes the focus when it is opened, and not each time that unfolding or a search draws it anew.
  const wantsFocus = useRef(false)
  const focusOnce = (field: HTMLTextAreaElement | null): void => {
    if (!field || !wantsFocus.current) return
    wantsFocus.current = false
    field.focus()
    field.setSelectionRange(field.value.length, field.value.length)
  }
  const latest = useRef(unsent)
  useLayoutEffect(() => {
    latest.current = unsent
  })
  const open = useCallback(
    (place: Place) => {
      if (!latest.current) return
      const isHere = (comment: LineComment): boolean => placeKey(comment) === placeKey(place)
      const kept = latest.current.list.filter((comment) => comment.text !== '' || isHere(comment))
      const added = kept.some(isHere)
        ? []
        : [{ ...place, quote: quoteOf(sheets[place.side].lines, place.line), text: '' }]
      if (kept.length + added.length > COMMENT_LIMITS.count)
        return showToast(`A draft can have ${COMMENT_LIMITS.count} comments.`)
      latest.current.onChange([...kept, ...added])
      wantsFocus.current = true
      setEditing(placeKey(place))
    },
    [sheets],
  )

  const byPlace = groupBy([...earlier, ...(unsent?.list ?? [])], (comment) => {
    const place = currentPlace(comment, sheets)
    return place ? placeKey(place) : NOWHERE
  })
  const keys = [...byPlace.keys()].join()
  const places = useMemo(() => new Set(keys.split(',')), [keys])
  const draw = (isPlaced: boolean) => (comment: LineComment, i: number) =>
    unsent?.list.includes(comment) ? (
      <UnsentComment
        key={placeKey(comment)}
        {...{ comment, isPlaced }}
        comments={unsent}
        fieldRef={focusOnce}
        isEditing={editing === placeKey(comment)}
        onEdit={() => open({ side: comment.side, line: comment.line })}
      />
    ) : (
      <EarlierComment key={i} {...{ comment, isPlaced }} />
    )
  return {
    places,
    open: unsent && open,
    drawAt: (place) => byPlace.get(placeKey(place))?.map(draw(true)),
    drawOthers: (hasRow) => [...byPlace].flatMap(([key, comments]) => (hasRow(key) ? [] : comments)).map(draw(false)),
  }
}
