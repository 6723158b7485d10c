/** For each Latin letter, the Cyrillic, Greek, Armenian and other characters that pass for it in a system font. */
const STAND_INS: Record<string, string> = {
  a: 'аАαΑɑᎪ',
  b: 'ВЬьΒᏴвβ',
  c: 'сСϲϹᏟ',
  d: 'ԁᎠ',
  e: 'еЕΕᎬ',
  g: 'ɡցԌ',
  h: 'һНнΗհᎻ',
  j: 'јЈϳ',
  k: 'кКκΚᏦ',
  l: 'iI1|ıіІӀӏιΙɩǀ',
  m: 'МмΜᎷ',
  n: 'Νոη',
  o: '0оОοΟσօՕ',
  p: 'рРρΡᏢ',
  q: 'ԛզ',
  s: 'ѕЅᏚ',
  t: 'ТтΤτᎢ',
  u: 'υսᴜ',
  v: 'νѵᴠ',
  w: 'ԝԜᴡω',
  x: 'хХχΧ',
  y: 'уУүҮγΥ',
  z: 'Ζᴢ',
}

const LATIN = new Map(
  Object.entries(STAND_INS).flatMap(([letter, others]) => [...others].map((other) => [other, letter] as const)),
)
const UNNOTICED = /[\u0300-\u036f]|[\p{Default_Ignorable_Code_Point}\p{White_Space}\p{P}]/gu

/** Two names with one skeleton are easily taken for each other. Names that differ by a real letter or digit are not. */
export function skeleton(name: string): string {
  const letters = Array.from(name.normalize('NFKD').replace(UNNOTICED, ''), (each) => LATIN.get(each) ?? each)
  return letters.join('').toLowerCase().replaceAll('rn', 'm').replaceAll('vv', 'w') || name
}
