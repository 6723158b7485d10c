import fc from 'fast-check'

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
export const relatedTexts = fc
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
