// The page draws a text as rows, with boxes for hidden characters and with folds. A copy is cut from the text itself.
import { useEffect, type RefObject } from 'react'
import type { SideName } from '../../../shared/review/text/diff-layout'
import type { Sheets } from './sheet'

/** How much of the text the node draws before `point`, or in all when the point is past it. */
function lengthBefore(node: Node, point: Range): number {
  if (node instanceof Text) {
    if (node === point.startContainer) return point.startOffset
    return point.comparePoint(node, 0) < 0 ? node.length : 0
  }
  const stoodFor = node instanceof HTMLElement ? node.dataset.length : undefined
  if (stoodFor !== undefined) return point.comparePoint(node, 0) < 0 ? Number(stoodFor) : 0
  return [...node.childNodes].reduce((sum, child) => sum + lengthBefore(child, point), 0)
}

function offsetAt(cell: HTMLElement, range: Range, isStart: boolean): number {
  const point = range.cloneRange()
  point.collapse(isStart)
  return Number(cell.dataset.start) + lengthBefore(cell, point)
}

const cellAt = (node: Node): HTMLElement | null | undefined =>
  (node instanceof Element ? node : node.parentElement)?.closest<HTMLElement>('.diff-text')

function selectedText(body: HTMLElement, sheets: Sheets): string | undefined {
  const selection = getSelection()
  if (!selection?.anchorNode || selection.isCollapsed) return undefined
  const range = selection.getRangeAt(0)
  if (!body.contains(range.commonAncestorContainer)) return undefined
  const touched = [...body.querySelectorAll<HTMLElement>('.diff-text')].filter((cell) => range.intersectsNode(cell))
  // Old and new lines together are neither text, so a selection gives the old one only if it starts and ends there.
  const isOld = [range.startContainer, range.endContainer].every((end) => cellAt(end)?.dataset.side === 'before')
  const side: SideName = isOld ? 'before' : 'after'
  const cells = touched.filter((cell) => cell.dataset.side === side)
  if (cells.length === 0) return undefined
  const { text } = sheets[side].lines
  const ends = [offsetAt(cells[0]!, range, true), offsetAt(cells.at(-1)!, range, false)]
  const [start, end] = [Math.min(...ends), Math.max(...ends)]
  // No row follows the final line break, so selecting every row is the only way to take it along.
  return text.slice(start, start === 0 && /^\r?\n$/.test(text.slice(end)) && cells.length > 1 ? undefined : end)
}

export function useExactCopy(body: RefObject<HTMLElement | null>, sheets: Sheets): void {
  useEffect(() => {
    const copy = (event: ClipboardEvent): void => {
      const text = body.current ? selectedText(body.current, sheets) : undefined
      if (text === undefined) return
      event.clipboardData?.setData('text/plain', text)
      event.preventDefault()
    }
    document.addEventListener('copy', copy)
    return () => document.removeEventListener('copy', copy)
  }, [body, sheets])
}
