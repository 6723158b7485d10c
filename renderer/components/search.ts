import { npubOf } from '../../shared/protocol/events/keys'

/** Case, accents and spacing make no difference to a search. */
export const folded = (text: string): string =>
  text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().replace(/\s+/g, ' ').trim()

/** Every word must be in the text, whatever its case or accents, or else begin the key. */
export function searchFor(query: string): (text: () => string, pubkey?: string) => boolean {
  const words = folded(query).replaceAll('nostr:', '').split(/\s+/).filter(Boolean)
  const beginsKey = (word: string, pubkey: string): boolean =>
    word.length >= 6 && pubkey !== '' && (word.startsWith('npub1') ? npubOf(pubkey) : pubkey).startsWith(word)
  return (text, pubkey = '') => {
    if (words.length === 0) return true
    const haystack = folded(text())
    return words.every((word) => haystack.includes(word) || beginsKey(word, pubkey))
  }
}
