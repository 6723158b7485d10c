import { remembered } from '../../../../shared/protocol/base/collections'
import type { FieldValues } from '../../../../shared/protocol/drafts/fields'
import type { AgentVersion, BlameBlock, HistoryEntry } from '../../../../shared/api/history'
import type { Person } from '../../../../shared/api/inbox'
import { Blame } from '../../../../shared/review/text/blame'
import type { EngineContext } from '../../context'
import { senderOf } from '../../model/situation'
import { Cases, type Case } from './cases'
import { Catalog } from './catalog'
import { entryOf, possibleTargets, rowOf, type Sources } from './entries'
import { plainValues, Timeline } from './timeline'
import { inTurns } from './turns'

/** All that History holds in memory. Dropping it frees every decrypted draft. */
export class HistoryReader {
  readonly catalog: Catalog
  readonly #cases: Cases
  readonly #timelines = new Map<string, Timeline>()

  constructor(readonly context: EngineContext) {
    this.#cases = new Cases(context.store)
    this.catalog = new Catalog(this.#cases, context)
  }

  catchUp(): void {
    const { version } = this.#cases
    this.#cases.catchUp()
    if (version !== this.#cases.version) this.#timelines.clear()
  }

  agents(): Person[] {
    const { store, roster } = this.#sources
    const keys = new Set([...this.#cases.senders.values(), ...this.#cases.subjects])
    keys.delete(store.owner.pubkey)
    const people = [...keys].map((pubkey) => ({ pubkey, name: senderOf(store, roster, pubkey).name }))
    const unnamed = new Map(people.flatMap((person) => (person.name === null ? [[person.pubkey, person]] : [])))
    // A sender with no name of its own goes by the one in its first draft.
    for (const [id, sender] of this.#cases.senders) {
      const person = unnamed.get(sender)
      if (person) person.name ??= rowOf(this.#cases.open(id), { store, roster }).name
    }
    return people.sort((a, b) => (a.name ?? '').localeCompare(b.name ?? ''))
  }

  async entry(id: string): Promise<HistoryEntry | null> {
    if (!this.#cases.senders.has(id)) return null
    const each = this.#cases.open(id)
    for (const key of possibleTargets(each, this.#sources)) await this.#loadTimeline(key)
    return this.entryOf(each)
  }

  /** Decrypts what it needs in one go, so it is for when the catalog has been read. */
  entryOf(each: Case): HistoryEntry {
    return entryOf(each, this.#sources)
  }

  async versions(agent: string): Promise<AgentVersion[]> {
    const { versions } = await this.#loadTimeline(agent)
    const sources = this.#sources
    return versions.map(({ id, at, changed, accepted }) => {
      const { sender = null, reason = '', isEdited = false } = accepted ? rowOf(accepted, sources) : {}
      return { id, at, changed, source: accepted ? 'draft' : 'buzz', sender, reason, isEdited }
    })
  }

  async values(agent: string, version: string): Promise<FieldValues | null> {
    const step = (await this.#loadTimeline(agent)).versions.find(({ id }) => id === version)
    return step ? plainValues(step.values) : null
  }

  async blame(agent: string, version: string): Promise<BlameBlock[]> {
    const { versions } = await this.#loadTimeline(agent)
    const blame = new Blame()
    const upTo = versions.slice(0, versions.findIndex(({ id }) => id === version) + 1)
    await inTurns(upTo, this.context.signal, ({ id, values, changed }) => {
      if (changed.includes('systemPrompt')) blame.add(id, values.systemPrompt?.value ?? '')
    })
    return blame.blocks()
  }

  get #sources(): Sources {
    return { store: this.context.store, roster: this.context.roster(), timelineOf: (key) => this.#timelineOf(key) }
  }

  async #loadTimeline(key: string): Promise<Timeline> {
    if (!this.#timelines.has(key))
      await inTurns(this.#cases.idsAbout(key), this.context.signal, (id) => this.#cases.open(id))
    return this.#timelineOf(key)
  }

  #timelineOf(key: string): Timeline {
    return remembered(this.#timelines, key, () => {
      const cases = this.#cases.idsAbout(key).map((id) => this.#cases.open(id))
      return new Timeline(this.context.store, key, cases)
    })
  }
}
