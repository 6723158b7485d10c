import { decode } from 'nostr-tools/nip19'
import { fail, ok, type Result } from '../base/result'
import type { Argument } from './manifest'

/** `int` is a bigint, `number` a number and `bool` a boolean. The rest are strings, and `user` is a bare npub. */
export type Value = string | bigint | number | boolean

export const REASONS = {
  int: 'not an integer',
  number: 'not a number',
  bool: 'not a boolean',
  user: 'not an npub',
  choice: 'not one of ',
  missing: 'required',
} as const

const INTEGER = /^[+-]?[0-9]+$/
const DECIMAL = /^[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?$/
/** `npub1`, 32 bytes in 52 characters, and a checksum of 6. nostr-tools alone would decode other lengths. */
const NPUB = /^(?:nostr:)?(npub1[a-z0-9]{58})$/

/** `toLowerCase` alone would also turn the Kelvin sign into a k. */
export const foldAscii = (text: string): string => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase())

function parseInteger(text: string): bigint | undefined {
  const value = INTEGER.test(text) ? BigInt(text) : undefined
  return value !== undefined && BigInt.asIntN(64, value) === value ? value : undefined
}

/** NaN and the infinities are refused: they would slip past a handler's range checks. */
const parseNumber = (text: string): number | undefined =>
  DECIMAL.test(text) && Number.isFinite(Number(text)) ? Number(text) : undefined

function parseBoolean(text: string): boolean | undefined {
  const word = foldAscii(text)
  if (['true', 'yes', '1'].includes(word)) return true
  return ['false', 'no', '0'].includes(word) ? false : undefined
}

function parseUser(text: string): string | undefined {
  const npub = NPUB.exec(text)?.[1]
  try {
    return npub !== undefined && decode(npub).type === 'npub' ? npub : undefined
  } catch {
    return undefined
  }
}

const PARSERS = { int: parseInteger, number: parseNumber, bool: parseBoolean, user: parseUser }

/** Types one token. The error is the canonical reason. */
export function parseValue({ type, choices = [] }: Argument, text: string): Result<Value> {
  if (type === 'string') return ok(text)
  if (type === 'choice') return choices.includes(text) ? ok(text) : fail(REASONS.choice + choices.join(', '))
  const value = PARSERS[type](text)
  return value === undefined ? fail(REASONS[type]) : ok(value)
}

/** `String` alone would drop the sign of a negative zero. */
export const valueText = (value: Value): string => (Object.is(value, -0) ? '-0' : String(value))
