import { containsEdit } from '../text/merge'
import { wordsOf } from '../text/words'

function isInOrderWithin(lines: string[], longer: string[]): boolean {
  let found = 0
  for (const line of longer) if (line === lines[found]) found++
  return found === lines.length
}

function without(lines: string[], others: string[]): string[] {
  const known = new Set(others)
  return lines.filter((line) => !known.has(line))
}

/**
 * Whether `other` has every change that took `base` to `edited`. It is asked for each row of the queue, and an agent
 * can send thousands, so the two common cases are told without a diff.
 */
export function keepsEdit(base: string, edited: string, other: string): boolean {
  const [before, after, later] = [base.split('\n'), edited.split('\n'), other.split('\n')]
  const hasOnlyGrown = isInOrderWithin(before, after) && isInOrderWithin(after, later)
  if (hasOnlyGrown) return true

  const lost = without(without(after, before), later)
  const elsewhere = new Set(wordsOf([...without(before, after), ...without(later, after)].join('\n')))
  const hasLostNewWord = wordsOf(lost.join('\n')).some((word) => !elsewhere.has(word))
  return !hasLostNewWord && containsEdit(base, edited, other)
}
