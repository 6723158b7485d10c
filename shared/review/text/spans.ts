/** From `start` up to, but not including, `end`. */
export type Span = { start: number; end: number }

export const lengthOf = ({ start, end }: Span): number => end - start
export const indicesIn = ({ start, end }: Span): number[] => Array.from({ length: end - start }, (_, i) => start + i)
export const byStart = (a: Span, b: Span): number => a.start - b.start

/** The first index below `count` that passes, or `count`. Once one index passes, all the later ones must. */
export function firstPassing(count: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, count]
  while (low < high) {
    const middle = (low + high) >> 1
    if (passes(middle)) high = middle
    else low = middle + 1
  }
  return low
}

/** `spans` are in order and do not overlap each other. */
export function overlapping<S extends Span>(spans: readonly S[], { start, end }: Span): S[] {
  const first = firstPassing(spans.length, (i) => spans[i]!.end > start)
  const afterLast = firstPassing(spans.length, (i) => spans[i]!.start >= end)
  return spans.slice(first, afterLast)
}

export const spansMatching = (text: string, pattern: RegExp): Span[] =>
  Array.from(text.matchAll(pattern), ({ 0: match, index }) => ({ start: index, end: index + match.length }))
