import type { Verdict } from '../../protocol/drafts/fields'
import type { HistoryRow, Outcome } from './entry'

export type HistoryFilter = {
  /** Every word, or "quoted phrase", must appear. */
  text: string
  /** Drafts that this key sent, and changes to it. */
  agent: string | null
  outcome: Outcome | 'conflict' | 'own-change' | null
  /** Compared with when a draft was decided or, if it never was, sent. `until` is not included. */
  from: number | null
  until: number | null
}

/** `start` is the Monday's midnight on this computer. */
export type Week = { start: number } & Record<Verdict, number>
/** In seconds, from sending to the signed decision. */
export type Waits = { median: number; ninetieth: number; longest: number }

export type HistoryPage = {
  /** How many entries match, and how many there are. */
  total: number
  all: number
  /** While it is not null, only this many entries were searched: ask again. */
  decrypted: number | null
  offset: number
  /** Newest first. `excerpt` is where a longer text matches the search. */
  rows: (HistoryRow & { excerpt: string | null })[]
  /** Of all the drafts that match. */
  weeks: Week[]
  waits: Waits | null
}
