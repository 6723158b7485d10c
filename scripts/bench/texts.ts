import { randomInt } from 'node:crypto'

const VERBS = 'check summarise escalate label archive compare forward review schedule translate'.split(' ')
const QUALITIES = 'urgent weekly unsigned failing overdue duplicate internal unread disputed recent'.split(' ')
const THINGS = 'invoices tickets builds reports contracts alerts refunds releases backups interviews'.split(' ')
const WHEN = ['before noon', 'every Monday', 'when asked', 'after each deploy', 'unless told otherwise', 'at once']

const pick = (words: string[]): string => words[randomInt(words.length)]!

const instruction = (): string =>
  `Always ${pick(VERBS)} ${pick(QUALITIES)} ${pick(THINGS)} ${pick(WHEN)}, and ${pick(VERBS)} at most ${randomInt(2, 9999)} ${pick(THINGS)}.`

export function newPrompt(length: number): string {
  let text = instruction()
  while (text.length < length) text += `\n${instruction()}`
  return text.slice(0, length).trimEnd()
}

/** Random ideographs, in sentences of 30 and paragraphs of 120. */
export function chinesePrompt(length: number): string {
  const character = (index: number): string =>
    index % 120 === 0 ? '\n' : index % 30 === 29 ? '。' : String.fromCodePoint(0x4e00 + randomInt(2500))
  return Array.from({ length }, (_, index) => character(index + 1))
    .join('')
    .trimEnd()
}

/** The prompt with some of its lines rewritten, and no longer than it was. */
export function revised(prompt: string, lineCount: number): string {
  const lines = prompt.split('\n')
  for (let i = 0; i < lineCount; i++) {
    const index = randomInt(lines.length)
    lines[index] = instruction().padEnd(lines[index]!.length, '.').slice(0, lines[index]!.length).trimEnd()
  }
  return lines.join('\n')
}
