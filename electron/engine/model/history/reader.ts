import { remembered } from '../../../../shared/protocol/base/collections'
import { compareNames } from '../../../../shared/protocol/base/text'
import type { SettingKey, SettingValues } from '../../../../shared/protocol/drafts/request'
import type { Person } from '../../../../shared/review/agents/people'
import type { Roster } from '../../../../shared/review/agents/roster'
import type { HistoryEntry } from '../../../../shared/review/history/entry'
import type { AgentVersion } from '../../../../shared/review/history/version'
import type { BlameBlock } from '../../../../shared/review/text/blame'
import type { Store } from '../../store/store'
import { Cases, type Case } from './cases'
import { Catalog } from './catalog'
import { entryOf, possibleTargets, rowOf, type EntrySources, type SenderOf } from './entries'
import { recordChanges } from './record-changes'
import { Timeline, type Accepted } from './timeline'
import { inTurns } from './turns'
import { GrowingBlame, versionsOf, wordsOf } from './versions'

type Parts = {
  store: Pick<Store, 'drafts' | 'history' | 'records' | 'channels'>
  owner: string
  roster(): Roster
  senderOf: SenderOf
  signal: AbortSignal
}

/** All that History holds in memory. Dropping it frees every decrypted draft. */
export class HistoryReader {
  readonly #parts: Parts
  readonly #cases: Cases
  readonly #timelines = new Map<string, Timeline>()
  readonly #blames = new Map<string, GrowingBlame>()
  #catalog: Catalog | undefined
  /** Each agent, with the id of its first draft or change. */
  #parties: Map<string, string> | undefined

  constructor(parts: Parts) {
    this.#parts = parts
    this.#cases = new Cases(parts.store)
  }

  /** These drafts, or their answers, changed in the store. */
  forgetDrafts(ids: Iterable<string>): void {
    for (const id of ids) {
      this.#cases.forget(id)
      this.#catalog?.markChanged(id)
      for (const agent of this.#parts.store.history.partiesTo(id)) {
        this.#timelines.delete(agent)
        if (!this.#parties?.has(agent)) this.#parties?.set(agent, id)
      }
    }
  }

  /** A Buzz record changed. Any number of agents can share it. */
  forgetRecords(): void {
    this.#timelines.clear()
  }

  get catalog(): Catalog {
    const { store, senderOf, signal } = this.#parts
    return (this.#catalog ??= new Catalog(store.history.ids(), this.#cases, senderOf, signal))
  }

  agents(): Person[] {
    const { store, owner, senderOf } = this.#parts
    this.#parties ??= new Map(store.history.parties().map(({ agent, id }) => [agent, id]))
    return [...this.#parties]
      .filter(([agent]) => agent !== owner)
      .map(([agent, id]) => {
        // An agent with no name of its own goes by the one in its first draft.
        const name = senderOf(agent).name ?? rowOf(this.#cases.get(id)!, senderOf).name
        return { pubkey: agent, name }
      })
      .sort((a, b) => compareNames(a.name, b.name))
  }

  async entry(id: string): Promise<HistoryEntry | null> {
    const each = this.#cases.get(id)
    if (!each) return null
    for (const key of possibleTargets(each, this.#sources)) await this.#loadTimeline(key)
    return this.entryOf(each)
  }

  /** Decrypts what it needs in one go, so it is for when the catalog has been read. */
  entryOf(each: Case): HistoryEntry {
    return entryOf(each, this.#sources)
  }

  async versions(agent: string): Promise<AgentVersion[]> {
    return versionsOf(await this.#loadTimeline(agent), this.#parts.senderOf)
  }

  async values(agent: string, version: string, key?: SettingKey): Promise<SettingValues | null> {
    const timeline = await this.#loadTimeline(agent)
    const step = timeline.step(version)
    return step ? timeline.valuesAt(step.index, key && [key]) : null
  }

  async words(agent: string, version: string, key?: SettingKey): Promise<ReturnType<typeof wordsOf>> {
    const timeline = await this.#loadTimeline(agent)
    const step = timeline.step(version)
    return step ? wordsOf(timeline, step, key) : null
  }

  async blame(agent: string, version: string, key: SettingKey): Promise<BlameBlock[]> {
    const timeline = await this.#loadTimeline(agent)
    const step = timeline.step(version)
    const blame = remembered(this.#blames, `${agent} ${key}`, () => new GrowingBlame())
    return step ? blame.blocksAt(timeline, key, step, this.#parts.signal) : []
  }

  get #sources(): EntrySources {
    return { ...this.#parts, roster: this.#parts.roster(), timelineOf: (key) => this.#timelineOf(key) }
  }

  async #loadTimeline(key: string): Promise<Timeline> {
    const { store, signal } = this.#parts
    if (!this.#timelines.has(key)) await inTurns(store.history.idsAbout(key), signal, (id) => this.#cases.get(id))
    return this.#timelineOf(key)
  }

  #timelineOf(key: string): Timeline {
    const { store, owner } = this.#parts
    return remembered(this.#timelines, key, () => {
      const accepted = store.history
        .idsAbout(key)
        .map((id) => this.#cases.get(id))
        .filter((each): each is Accepted => each?.acceptance?.agent === key)
      return new Timeline(withoutRepeats(accepted), recordChanges(store, owner, key))
    })
  }
}

/** An accepted draft and the change that passes it on are one acceptance. Either may hold what the other lacks. */
function withoutRepeats(accepted: Accepted[]): Accepted[] {
  const byId = new Map(accepted.filter(({ origin }) => !origin).map((each) => [each.acceptance.id, each]))
  for (const each of accepted.filter(({ origin }) => origin))
    if (!byId.get(each.acceptance.id)?.acceptance.request) byId.set(each.acceptance.id, each)
  return [...byId.values()]
}
