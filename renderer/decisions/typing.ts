// Tells shortcuts from prose that is typed while no field has the focus. Pure: the caller brings the keys and the time.
//
// Quick typing gives itself away by its rhythm, so a key that does something waits a moment for a second key. Slow
// typing has the rhythm of shortcuts, and gives itself away only at a character that is no shortcut. So what keys did
// stays retractable while more keys follow, and such a character takes it back.

/** Keys closer together than this are a word. */
export const WORD_GAP_MS = 300
/** This soon after a retractable act, a key that would lead into a field or a dialog may be its word's next letter. */
export const SLOW_WORD_GAP_MS = 2500
/** After this long without a key, the next one starts afresh. It is as long as a decision can be undone. */
export const PAUSE_MS = 5000
/** An act stands once this many shortcuts have followed it: no word is spelled from so many of them. */
export const LONGEST_WORD = 12

export type KeyKind =
  /** A shortcut that walks the list. */
  | 'move'
  /** A shortcut that decides or undoes. */
  | 'triage'
  /** A shortcut that only shows something, or moves the focus. */
  | 'instant'
  /** Any other shortcut. */
  | 'command'
  /** Space or Enter on a control. */
  | 'press'
  /** A character that is no shortcut. */
  | 'text'
  /** Anything typed in a field. */
  | 'field'
  /** What prose never holds: a click, an arrow, Escape, a key with Ctrl. */
  | 'gesture'

export type Typing<Act> = {
  last: { kind: KeyKind; atMs: number }
  isProse: boolean
  /** What recent keys did, and how many keys have come since. */
  acts: { act: Act; age: number }[]
}

export type Ruling<Act> = {
  next: Typing<Act>
  /** `wait`: it runs after `WORD_GAP_MS`, unless the next key is ignored first. */
  key: 'run' | 'wait' | 'ignore'
  takeBack: Act[]
}

export const AT_REST: Typing<never> = { last: { kind: 'gesture', atMs: -Infinity }, isProse: false, acts: [] }

const waits = (kind: KeyKind): boolean => kind === 'triage' || kind === 'command'

export function afterKey<Act>(before: Typing<Act>, kind: KeyKind, atMs: number): Ruling<Act> {
  const last = { kind, atMs }
  if (kind === 'gesture') return { next: AT_REST, key: 'run', takeBack: [] }
  // The time is kept, since a field can vanish in the middle of a word.
  if (kind === 'field') return { next: { ...AT_REST, last }, key: 'run', takeBack: [] }

  const gapMs = atMs - before.last.atMs
  const { isProse, acts }: Typing<Act> = gapMs < PAUSE_MS ? before : AT_REST
  const isInWord = gapMs < WORD_GAP_MS && (waits(kind) || waits(before.last.kind))
  if (isProse || isInWord || kind === 'text')
    return { next: { last, isProse: true, acts: [] }, key: 'ignore', takeBack: acts.map(({ act }) => act) }

  const kept = acts.filter(({ age }) => age < LONGEST_WORD).map(({ act, age }) => ({ act, age: age + 1 }))
  // In a field, the rest of the word could no longer show that it was one.
  const mayHideWord = (kind === 'instant' || kind === 'command') && kept.length > 0 && gapMs < SLOW_WORD_GAP_MS
  const key = mayHideWord ? 'ignore' : waits(kind) ? 'wait' : 'run'
  return { next: { last, isProse: false, acts: kept }, key, takeBack: [] }
}

/** Makes an act retractable if a single key caused it. What a click or the command palette did is left alone. */
export function afterAct<Act>(before: Typing<Act>, act: Act): Typing<Act> {
  const isByKey = before.last.kind !== 'gesture' && before.last.kind !== 'field'
  return isByKey ? { ...before, acts: [...before.acts, { act, age: 0 }] } : before
}
