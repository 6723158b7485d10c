import type { Person } from '../../shared/api/inbox'
import { isHex64 } from '../../shared/protocol/events/event'
import { shortNpub } from '../../shared/protocol/events/keys'
import { spellOut } from '../../shared/review/text/hidden'
import { counted } from '../../shared/protocol/base/text'

/** For a menu, which takes only plain text. The isolate keeps a right-to-left name from reordering the key. */
export function personLabel({ name, pubkey }: Person): string {
  const key = isHex64(pubkey) ? shortNpub(pubkey) : spellOut(pubkey)
  return name ? `\u2068${spellOut(name)}\u2069 (${key})` : key
}

export function duration(seconds: number): string {
  if (seconds < 60) return 'under a minute'
  if (seconds < 3600) return counted(Math.round(seconds / 60), 'minute')
  return seconds < 48 * 3600
    ? counted(Math.round(seconds / 3600), 'hour')
    : counted(Math.round(seconds / 86_400), 'day')
}
