import type { Command } from './manifest'

/** Only these part tokens. A no-break space or a vertical tab stays inside one. */
const SEPARATORS = ' \t\n\f\r'
/** Unlike `\s` and `trim()`, this has U+0085 and lacks U+FEFF, as the reference implementation does. */
const WHITE_SPACE = /\p{White_Space}/u

/** A loop, since a pattern anchored at the end takes quadratic time on inner runs of spaces. */
function trimEnd(text: string): string {
  let end = text.length
  while (end > 0 && WHITE_SPACE.test(text.charAt(end - 1))) end--
  return text.slice(0, end)
}

export const trimWhiteSpace = (text: string): string => trimEnd(text).replace(/^\p{White_Space}+/u, '')

function skip(text: string, from: number, separators: boolean): number {
  let at = from
  while (at < text.length && SEPARATORS.includes(text.charAt(at)) === separators) at++
  return at
}

/** Gives the index of the quote that closes the span opened at `open`, or -1. */
function closingQuote(text: string, open: number): number {
  for (let at = open + 1; at < text.length; at++) {
    if (text[at] === '"') return at
    if (text[at] === '\\') at++
  }
  return -1
}

/** Gives the word after the leading slash, as typed, and all that follows it. */
export function splitCommandWord(content: string): { word: string; rest: string } | null {
  if (!content.startsWith('/')) return null
  const text = trimEnd(content)
  const end = skip(text, 1, false)
  return { word: text.slice(1, end), rest: text.slice(end) }
}

/** `values` has one entry for each argument given. `surplus` counts the tokens beyond the declared ones. */
export type Tokens = { values: string[]; surplus: number; isUnclosed: boolean }

export function tokenise({ args }: Command, text: string): Tokens {
  const tokens: Tokens = { values: [], surplus: 0, isUnclosed: false }
  const take = (value: string): unknown =>
    tokens.values.length < args.length ? tokens.values.push(value) : tokens.surplus++
  const greedyAt = args.at(-1)?.type === 'string' ? args.length - 1 : -1
  for (let at = skip(text, 0, true); at < text.length; at = skip(text, at, true)) {
    if (text[at] === '"') {
      const close = closingQuote(text, at)
      if (close < 0) return { ...tokens, isUnclosed: true }
      take(text.slice(at + 1, close).replace(/\\(["\\])/g, '$1'))
      at = close + 1
    } else if (tokens.values.length === greedyAt) {
      take(trimWhiteSpace(text.slice(at)))
      break
    } else {
      const end = skip(text, at, false)
      take(text.slice(at, end))
      at = end
    }
  }
  return tokens
}

export const quote = (value: string): string =>
  value === '' || value.includes('"') || WHITE_SPACE.test(value) ? `"${value.replace(/["\\]/g, '\\$&')}"` : value
