const SURROGATE_PAIRS = /[\ud800-\udbff][\udc00-\udfff]/g
const encoder = new TextEncoder()

export const codePointCount = (text: string): number => text.length - (text.match(SURROGATE_PAIRS)?.length ?? 0)
export const byteCount = (text: string): number => encoder.encode(text).length

export const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',')
export const counted = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`

/** At most this many code points, so that no character is cut in half. */
export const firstCodePoints = (text: string, most: number): string =>
  text.length <= most ? text : [...text.slice(0, most * 2)].slice(0, most).join('')

let collator: Intl.Collator | undefined

/** For lists that people read: "Agent 2" comes before "Agent 10". */
export const compareNames = (a: string, b: string): number =>
  (collator ??= new Intl.Collator(undefined, { numeric: true })).compare(a, b)
