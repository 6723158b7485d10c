import { counted, grouped } from '../../protocol/base/text'
import { hasUnseen, longBlankRuns, patternedSpacing, stackedMarks, unseenCharacters } from './channels'
import { findLookalikes } from './lookalike'
import { byStart, spansMatching, type Span } from './spans'

/** What a reader would miss or misread, as a phrase for "line 3 holds …". */
export const HIDDEN_KINDS = {
  direction: 'a character that changes the direction of the text',
  tags: 'text that is invisible to people but that a model reads',
  control: 'a control character',
  invisible: 'an invisible character',
  break: 'a line break',
  blank: 'a long run of blank space',
  spacing: 'a pattern of unusual spaces',
  marks: 'a stack of accents',
  lookalike: 'a lookalike letter from another alphabet',
}
export type HiddenKind = keyof typeof HIDDEN_KINDS
/** Neighbouring characters of one kind. Offsets are UTF-16 units; `decoded` is the text that they smuggle. */
export type HiddenRun = Span & { codePoints: number[]; kind: HiddenKind; decoded?: string }
/** `isOneLine`: a value such as a name or a model, in which a line break or a tab has no place. */
export type Shape = { isOneLine?: boolean | undefined }

function kindOfUnseen(character: string): HiddenKind {
  if (/\p{Bidi_Control}/u.test(character)) return 'direction'
  if (/[\u{e0000}-\u{e007f}]/u.test(character)) return 'tags'
  return /[\p{Cc}\p{Zl}\p{Zp}]/u.test(character) ? 'control' : 'invisible'
}

/** Most values are short and plain, and are cleared by this alone. */
const WORTH_A_LOOK = /[^\n -~]| {2}|\n ?\n ?\n/
const BEYOND_ASCII = /[^\t\r\n -~]/

function suspectsIn(text: string, { isOneLine }: Shape): (Span & { kind: HiddenKind })[] {
  const called = (kind: HiddenKind, spans: Span[]) => spans.map((span) => ({ ...span, kind }))
  const breaks = isOneLine
    ? [...called('break', spansMatching(text, /\r?\n/g)), ...called('control', spansMatching(text, /\t|^\ufeff/g))]
    : []
  if (!WORTH_A_LOOK.test(text)) return breaks
  const isAscii = !BEYOND_ASCII.test(text)
  return [
    ...called('blank', longBlankRuns(text)),
    ...breaks,
    ...unseenCharacters(text).map((span) => ({ ...span, kind: kindOfUnseen(text.slice(span.start, span.end)) })),
    ...called('spacing', patternedSpacing(text, isAscii)),
    ...(isAscii ? [] : [...called('marks', stackedMarks(text)), ...called('lookalike', findLookalikes(text))]),
  ]
}

/** All that a reader would miss or misread, in order. Give it a whole text: density and context decide. */
export function findHidden(text: string, shape: Shape = {}): HiddenRun[] {
  const runs: HiddenRun[] = []
  for (const { start, end, kind } of suspectsIn(text, shape).sort(byStart)) {
    const last = runs.at(-1)
    if (last && end <= last.end) continue
    if (last?.kind === kind && start <= last.end) last.end = end
    else runs.push({ start: Math.max(start, last?.end ?? 0), end, kind, codePoints: [] })
  }
  for (const run of runs) {
    run.codePoints = codePointsOf(text.slice(run.start, run.end))
    const decoded = decode(run)
    if (decoded) run.decoded = decoded
  }
  return runs
}

export const codePointsOf = (text: string): number[] => Array.from(text, (character) => character.codePointAt(0)!)

export type Disguise = { line: number; what: string; count: number }

/** The first disguised place in a text, and how many such places there are. */
export function describeDisguise(text: string, shape: Shape = {}): Disguise | undefined {
  const runs = findHidden(text, shape)
  const [first] = runs
  return (
    first && { line: text.slice(0, first.start).split('\n').length, what: HIDDEN_KINDS[first.kind], count: runs.length }
  )
}

function decode({ kind, codePoints }: HiddenRun): string | undefined {
  if (kind === 'tags') return readable(codePoints.map((tag) => tag - 0xe0000).filter(isTagText))
  if (codePoints.length < 2) return undefined
  if (codePoints.every(isSelector)) return readable(codePoints.map(selectorByte))
  const symbols = [...new Set(codePoints)]
  if (symbols.length !== 2 || codePoints.length % 8 !== 0) return undefined
  return symbols.map((one) => readable(bitsToBytes(codePoints, one))).find(Boolean)
}

const isTagText = (code: number): boolean => (code >= 0x20 && code < 0x7f) || code === 0x0a
const isSelector = (code: number): boolean => (code >= 0xfe00 && code <= 0xfe0f) || (code >= 0xe0100 && code <= 0xe01ef)
/** There are 256 variation selectors, so each can stand for a byte. */
const selectorByte = (code: number): number => (code < 0xe0100 ? code - 0xfe00 : code - 0xe0100 + 16)

const bitsToBytes = (codePoints: number[], one: number): number[] =>
  Array.from({ length: codePoints.length / 8 }, (_, i) =>
    codePoints.slice(i * 8, i * 8 + 8).reduce((byte, code) => byte * 2 + Number(code === one), 0),
  )

function readable(bytes: number[]): string | undefined {
  const text = new TextDecoder().decode(Uint8Array.from(bytes))
  return text.includes('\ufffd') || hasUnseen(text) ? undefined : text
}

const codePointLabel = (code: number): string => `U+${code.toString(16).toUpperCase().padStart(4, '0')}`

const MOST_LABELS = 24
const MOST_LABELS_BESIDE_TEXT = 2

/** Such as `U+202E` or `U+200B×40`. */
export function listCodePoints(codePoints: number[], mostLabels = MOST_LABELS): string {
  const labels: string[] = []
  let next = 0
  while (next < codePoints.length && labels.length < mostLabels) {
    const first = next
    while (codePoints[next] === codePoints[first]) next++
    labels.push(codePointLabel(codePoints[first]!) + (next - first > 1 ? `×${grouped(next - first)}` : ''))
  }
  if (next < codePoints.length) labels.push(`and ${grouped(codePoints.length - next)} more`)
  return labels.join(' ')
}

/** What is drawn in place of a run, such as `U+202E`, `300 blank lines` or `U+E0068 U+E0069 “hi”`. */
export function describeHidden({ kind, codePoints, decoded }: HiddenRun): string {
  if (decoded) return `${listCodePoints(codePoints, MOST_LABELS_BESIDE_TEXT)} “${decoded}”`
  const breaks = codePoints.filter((code) => code === 0x0a).length
  if (kind === 'break') return breaks > 1 ? counted(breaks, 'line break') : 'line break'
  if (kind === 'blank') return breaks > 1 ? counted(breaks - 1, 'blank line') : counted(codePoints.length, 'space')
  const letters = kind === 'lookalike' ? `${String.fromCodePoint(...codePoints.slice(0, MOST_LABELS))} ` : ''
  return letters + listCodePoints(codePoints)
}

/** The text in order, as stretches that are safe to draw and runs that must be spelled out. */
export function splitHidden(text: string, shape?: Shape): (string | HiddenRun)[] {
  const parts: (string | HiddenRun)[] = []
  let from = 0
  for (const run of findHidden(text, shape)) {
    if (run.start > from) parts.push(text.slice(from, run.start))
    parts.push(run)
    from = run.end
  }
  if (from < text.length) parts.push(text.slice(from))
  return parts
}

const replaceHidden = (text: string, shape: Shape | undefined, replace: (run: HiddenRun) => string): string =>
  splitHidden(text, shape)
    .map((part) => (typeof part === 'string' ? part : replace(part)))
    .join('')

/** For places that take only plain text, such as labels, notifications and reports. */
export const spellOut = (text: string, shape?: Shape): string =>
  replaceHidden(text, shape, (run) => `[${describeHidden(run)}]`)

/** Drops what cannot be seen, and shortens odd blanks. Lookalike letters stay: only the owner knows which was meant. */
export const withoutHidden = (text: string, shape?: Shape): string =>
  replaceHidden(text, shape, ({ kind, start, end }) => {
    const run = text.slice(start, end)
    if (kind === 'lookalike') return run
    if (kind === 'blank' && run.includes('\n')) return run.endsWith('\r\n') ? '\n\r\n' : '\n\n'
    const isBetweenWords = kind === 'break' || (/^[\t\p{Zs}]/u.test(run) && /[^\r\n]/.test(text[end] ?? '\n'))
    return isBetweenWords ? ' ' : ''
  })
