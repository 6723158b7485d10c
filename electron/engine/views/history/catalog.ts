import { remembered } from '../../../../shared/protocol/base/collections'
import type { HistoryFilter, HistoryPage } from '../../../../shared/api/history'
import { npubOf } from '../../../../shared/protocol/events/keys'
import type { EngineContext } from '../../context'
import { senderOf } from '../../model/situation'
import type { Case, Cases } from './cases'
import { hasConflict, outcomeOf, rowOf, timeOf } from './entries'
import { excerptOf, parseSearch, searchable } from './search'
import { statisticsOf } from './statistics'
import { inTurns } from './turns'

/** `brief` holds what a row shows, and the draft's other short values. */
type Card = { case: Case; at: number; brief: string; prompts: { text: string; seen: string }[] }

const KEY_OR_ID = /^([0-9a-f]{8,64}|npub1\w+)$/i

function cardOf(each: Case): Card {
  const requests = [each.payload?.request, ...each.resolutions.map(({ payload }) => payload.applied)]
  const brief = [each.payload?.requestId, ...each.resolutions.map(({ payload }) => payload.reason)]
  const prompts: Card['prompts'] = []
  for (const { systemPrompt, ...others } of requests.filter((request) => request !== undefined)) {
    brief.push(...Object.values(others))
    if (systemPrompt) prompts.push({ text: systemPrompt, seen: searchable(systemPrompt) })
  }
  return { case: each, at: timeOf(each), brief: searchable(brief.join('\n')), prompts }
}

/** Every draft, decrypted in memory and in order, for the list and its search. */
export class Catalog {
  readonly #cards = new Map<string, Card>()
  #sorted: Card[] | undefined
  #version = -1
  #reading: Promise<void> | undefined
  /** For each term of the last search, the cards that lack it: typing on only ever rules more out. */
  #misses = new Map<string, Set<Card>>()

  constructor(
    readonly cases: Cases,
    readonly context: EngineContext,
  ) {}

  /** Resolves once every draft is in. The newest come first, and searches meanwhile cover those read so far. */
  read(): Promise<void> {
    if (this.#version === this.cases.version) return Promise.resolve()
    return (this.#reading ??= this.#readAll().finally(() => (this.#reading = undefined)))
  }

  async #readAll(): Promise<void> {
    const { cases } = this
    while (this.#version !== cases.version) {
      const { version } = cases
      const isUnread = (id: string): boolean => !cases.peek(id) || this.#cards.get(id)?.case !== cases.peek(id)
      await inTurns([...cases.senders.keys()].filter(isUnread).reverse(), this.context.signal, (id) => {
        this.#cards.set(id, cardOf(cases.open(id)))
        this.#sorted = undefined
      })
      this.#version = version
    }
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
    const sources = { store: this.context.store, roster: this.context.roster() }
    const rows = found.slice(offset, offset + limit).map((card) => {
      const unexplained = terms.filter((term) => !term.test(card.brief))
      const excerpt = card.prompts.map(({ text, seen }) => excerptOf(text, seen, unexplained)).find(Boolean) ?? null
      return { ...rowOf(card.case, sources), excerpt }
    })
    const statistics = statisticsOf(found.map((card) => card.case))
    const decrypted = this.#version === this.cases.version ? null : this.size
    return { total: found.length, all: this.cases.senders.size, decrypted, offset, rows, ...statistics }
  }

  #find({ text, agent, outcome, from, until }: HistoryFilter): Card[] {
    this.#sorted ??= [...this.#cards.values()].sort((a, b) => b.at - a.at || (a.case.id < b.case.id ? -1 : 1))
    const inScope = this.#sorted.filter(
      ({ case: each, at }) =>
        at >= (from ?? -Infinity) &&
        at < (until ?? Infinity) &&
        (!agent || each.sender === agent || each.resolutions[0]?.payload.agentPubkey === agent) &&
        (!outcome || (outcome === 'conflict' ? hasConflict(each) : outcomeOf(each) === outcome)),
    )
    const earlier = [...this.#misses]
    this.#misses = new Map()
    return parseSearch(text).reduce((cards, term) => {
      const [, misses = new Set<Card>()] = earlier.find(([source]) => term.source.startsWith(source)) ?? []
      return this.#narrow(cards, term, new Set(misses))
    }, inScope)
  }

  #narrow(cards: Card[], term: RegExp, misses: Set<Card>): Card[] {
    const { store } = this.context
    const roster = this.context.roster()
    const isKey = KEY_OR_ID.test(term.source)
    const senders = new Map<string, boolean>()
    const isSender = (pubkey: string): boolean =>
      term.test(searchable(senderOf(store, roster, pubkey).name ?? '')) ||
      (isKey && term.test(`${pubkey} ${npubOf(pubkey)}`))
    const holds = (card: Card): boolean => {
      if (misses.has(card)) return false
      if (term.test(card.brief) || card.prompts.some(({ seen }) => term.test(seen))) return true
      misses.add(card)
      return false
    }
    this.#misses.set(term.source, misses)
    return cards.filter((card) => {
      const { id, sender } = card.case
      return remembered(senders, sender, () => isSender(sender)) || (isKey && term.test(id)) || holds(card)
    })
  }
}
