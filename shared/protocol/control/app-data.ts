import { tagValue, type NostrEvent } from '../events/event'

/** NIP-78: one replaceable event for each author and `d` tag. Other programs use it too, under other `d` tags. */
export const APP_DATA_KIND = 30078

export const SLOT_PREFIXES = {
  report: 'countersign:report:',
  revocation: 'countersign:revoked:',
  note: 'countersign:note:',
} as const

type Purpose = keyof typeof SLOT_PREFIXES

export const slotOf = (event: Pick<NostrEvent, 'tags'>): string => tagValue(event, 'd') ?? ''

/** What an event is to Countersign, told without any cryptography. Undefined for another program's. */
export const purposeOf = (event: Pick<NostrEvent, 'kind' | 'tags'>): Purpose | undefined =>
  event.kind === APP_DATA_KIND
    ? (Object.keys(SLOT_PREFIXES) as Purpose[]).find((purpose) => slotOf(event).startsWith(SLOT_PREFIXES[purpose]))
    : undefined
