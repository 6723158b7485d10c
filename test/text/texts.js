import fc from 'fast-check'
import { rewrite } from '../../scripts/bench/rewrite-corpus'

const FRAGMENTS = [
  ...['the', 'ledger', 'Guard', ' ', ' ', '  ', '\t', '\n', '\n', '\r\n', '\r', '.', ', ', '1', '#'],
  ...['请审查', '代码', '。', 'ひらがな', 'ภาษาไทย', 'ខ្មែរ', 'مرحبا', 'می\u200cخواهم', 'क्षि', '한', '\u1100', '\u1161'],
  ...['👩‍👩‍👧', '👍🏽', '❤️', '🇩🇪', '🇫', '1️⃣', '\u0301', '\u0600', '\u0d4e', '\u0e33', '⠁', '\u2800'],
  ...['\u200b', '\u200c', '\u200d', '\u202e', '\ufe0f', '\u{e0041}', '\u{e0150}', '\0', '\ud83d', '\u00a0'],
]

export const awkwardText = fc
  .array(
    fc.oneof({ weight: 8, arbitrary: fc.constantFrom(...FRAGMENTS) }, fc.string({ unit: 'binary', maxLength: 2 })),
    {
      maxLength: 60,
      size: 'max',
    },
  )
  .map((parts) => parts.join(''))

/** Two texts that share some stretches, as a prompt and its revision do. */
const relatedTexts = fc
  .array(fc.tuple(awkwardText, fc.constantFrom('both', 'both', 'before', 'after')), { maxLength: 6 })
  .map((parts) =>
    ['after', 'before'].map((other) => parts.flatMap(([text, side]) => (side === other ? [] : text)).join('')),
  )

export function prose(seed, length, vocabulary, separator = ' ') {
  let text = ''
  for (const pick of fc.sample(fc.noBias(fc.nat(9999)), { seed, numRuns: length })) {
    if (text.length >= length) break
    text += vocabulary[pick % vocabulary.length] + (pick % 97 === 0 ? '.\n' : pick % 13 === 0 ? '. ' : separator)
  }
  return text
}

export const HANDBOOK = {
  safety: ['## Safety', '', '- Take a snapshot before a migration.', '- Never send customer data to another host.'],
  releasing: [
    '## Releasing',
    '',
    '- Run the unit tests before you tag, and stop if one of them fails.',
    '- Write the changelog from the merged pull requests.',
    '- Post the release notes in the team channel.',
  ],
  support: [
    '## Support',
    '',
    '- Answer in the language that the customer wrote in.',
    '- Hand refunds above fifty euros to a person.',
    '- Close a ticket after a week of silence.',
  ],
}
export const sections = (...all) => `${all.map((lines) => lines.join('\n')).join('\n\n')}\n`

const LINES = [
  ...Object.values(HANDBOOK).flat(),
  ...[
    '',
    ' ',
    '```',
    '---',
    'key: value',
    '  - nested',
    '- Take a snapshot\n  before a migration.',
    '- Take a copy before a migration.\r',
  ],
  ...[
    'Read it all. Then answer the question.',
    'Read it all.',
    'Then answer the question.',
    'Read it\nall. Then answer\nthe question.',
  ],
]
const shuffledLines = fc
  .array(fc.constantFrom(...LINES), { maxLength: 24, size: 'max' })
  .map((lines) => lines.join('\n'))
const rewrites = fc
  .tuple(fc.nat(), fc.constantFrom('English', 'Hebrew', 'Chinese'), fc.constantFrom('\n', '\r\n'))
  .map(([seed, language, lineEnd]) => {
    const { before, after } = rewrite(seed, language, 4)
    return [before, after.replaceAll('\n', lineEnd)]
  })

/** A text and a revision of it: odd characters, lines in any order, or a rewrite such as a model makes. */
export const revisions = fc.oneof(
  { weight: 4, arbitrary: relatedTexts },
  { weight: 6, arbitrary: fc.tuple(shuffledLines, shuffledLines) },
  { weight: 1, arbitrary: rewrites },
)
