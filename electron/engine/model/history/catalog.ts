import { remembered } from '../../../../shared/protocol/base/collections'
import { isLongText, keysOf, nameIn, pathOf, valuesIn } from '../../../../shared/protocol/drafts/request'
import { npubOf } from '../../../../shared/protocol/events/keys'
import type { HistoryFilter, HistoryPage } from '../../../../shared/review/history/search'
import type { Case, Cases } from './cases'
import { hasConflict, outcomeOf, ownChangeOf, rowOf, senderKeyOf, timeOf, type SenderOf } from './entries'
import { excerptOf, parseSearch, searchable } from './search'
import { statisticsOf } from './statistics'
import { inTurns } from './turns'

/** `brief` holds what a row shows and the other short values. `texts` are prompts, files, the rationale and comments. */
type Card = { case: Case; at: number; brief: string; texts: { text: string; seen: string }[] }

const KEY_OR_ID = /^([0-9a-f]{8,64}|npub1\w+)$/i

function cardOf(each: Case): Card {
  const answers = each.decisions.map(({ payload }) => payload)
  const brief = [each.draft?.requestId, ...answers.map(({ reason }) => reason)]
  const texts = [each.draft?.why, ...answers.flatMap(({ comments = [] }) => comments.map(({ text }) => text))]
  for (const request of [each.draft?.request, each.acceptance?.request, ...answers.map(({ applied }) => applied)]) {
    if (!request) continue
    const values = valuesIn(request)
    brief.push(nameIn(request), ...keysOf(values).map(pathOf))
    for (const key of keysOf(values)) (isLongText(key) ? texts : brief).push(values[key] ?? undefined)
  }
  return {
    case: each,
    at: timeOf(each),
    brief: searchable(brief.filter(Boolean).join('\n')),
    texts: [...new Set(texts)].flatMap((text) => (text ? { text, seen: searchable(text) } : [])),
  }
}

function hasOutcome(each: Case, outcome: NonNullable<HistoryFilter['outcome']>): boolean {
  if (outcome === 'conflict') return hasConflict(each)
  return outcome === 'own-change' ? ownChangeOf(each) !== null : outcomeOf(each) === outcome
}

/** Every case, decrypted in memory and in order, for the list and its search. */
export class Catalog {
  readonly #cases: Cases
  readonly #senderOf: SenderOf
  readonly #signal: AbortSignal
  readonly #cards = new Map<string, Card>()
  readonly #unread: Set<string>
  #sorted: Card[] | undefined
  #reading: Promise<void> | undefined
  /** For each term of the last search, the cards that lack it: typing on only ever rules more out. */
  #misses = new Map<string, Set<Card>>()

  /** `ids` come newest first, and are read in that order. */
  constructor(ids: string[], cases: Cases, senderOf: SenderOf, signal: AbortSignal) {
    this.#unread = new Set(ids)
    this.#cases = cases
    this.#senderOf = senderOf
    this.#signal = signal
  }

  markChanged(id: string): void {
    this.#unread.add(id)
  }

  /** Resolves once every case is in. Searches meanwhile cover those read so far. */
  read(): Promise<void> {
    if (this.#unread.size === 0) return Promise.resolve()
    return (this.#reading ??= inTurns(this.#unread, this.#signal, (id) => {
      const each = this.#cases.get(id)
      if (each) this.#cards.set(id, cardOf(each))
      this.#unread.delete(id)
      this.#sorted = undefined
    }).finally(() => (this.#reading = undefined)))
  }

  get size(): number {
    return this.#cards.size
  }

  matching(filter: HistoryFilter): Case[] {
    return this.#find(filter).map((card) => card.case)
  }

  page(filter: HistoryFilter, offset: number, limit: number): HistoryPage {
    const found = this.#find(filter)
    const terms = parseSearch(filter.text)
    const rows = found.slice(offset, offset + limit).map((card) => {
      const unexplained = terms.filter((term) => !term.test(card.brief))
      const excerpt = card.texts.map(({ text, seen }) => excerptOf(text, seen, unexplained)).find(Boolean) ?? null
      return { ...rowOf(card.case, this.#senderOf), excerpt }
    })
    const [read, unread] = [this.#listed.length, this.#unread.size]
    const statistics = statisticsOf(found.map((card) => card.case).filter((each) => !ownChangeOf(each)))
    return { total: found.length, all: read + unread, decrypted: unread > 0 ? read : null, offset, rows, ...statistics }
  }

  get #listed(): Card[] {
    return (this.#sorted ??= [...this.#cards.values()]
      .filter((card) => !this.#cases.isPassedOn(card.case))
      .sort(
        (a, b) =>
          b.at - a.at ||
          (b.case.acceptance?.order ?? 0) - (a.case.acceptance?.order ?? 0) ||
          (a.case.id < b.case.id ? -1 : 1),
      ))
  }

  #find({ text, agent, outcome, from, until }: HistoryFilter): Card[] {
    const inScope = this.#listed.filter(
      ({ case: each, at }) =>
        at >= (from ?? -Infinity) &&
        at < (until ?? Infinity) &&
        (!agent || senderKeyOf(each) === agent || each.acceptance?.agent === agent) &&
        (!outcome || hasOutcome(each, outcome)),
    )
    const earlier = [...this.#misses]
    this.#misses = new Map()
    return parseSearch(text).reduce((cards, term) => {
      const [, misses = new Set<Card>()] = earlier.find(([source]) => term.source.startsWith(source)) ?? []
      return this.#narrow(cards, term, new Set(misses))
    }, inScope)
  }

  #narrow(cards: Card[], term: RegExp, misses: Set<Card>): Card[] {
    const isKey = KEY_OR_ID.test(term.source)
    const senders = new Map<string, boolean>()
    const isSender = (pubkey: string): boolean =>
      term.test(searchable(this.#senderOf(pubkey).name ?? '')) || (isKey && term.test(`${pubkey} ${npubOf(pubkey)}`))
    const holds = (card: Card): boolean => {
      if (misses.has(card)) return false
      if (term.test(card.brief) || card.texts.some(({ seen }) => term.test(seen))) return true
      misses.add(card)
      return false
    }
    this.#misses.set(term.source, misses)
    return cards.filter((card) => {
      const sender = senderKeyOf(card.case)
      return remembered(senders, sender, () => isSender(sender)) || (isKey && term.test(card.case.id)) || holds(card)
    })
  }
}
