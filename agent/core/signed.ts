import { FIELDS, type Field } from '../../shared/protocol/drafts/fields'
import { isField, pathOf } from '../../shared/protocol/drafts/request'
import { gapOver, knownKeys, type Settings as Folded } from '../../shared/protocol/settings/fold'
import type { Activity } from './activity'
import { AgentError, explained, isOutage } from './errors'
import type { LiveFeed } from './live-feed'
import type { Reporter } from './reporter'
import type { RevocationGuard } from './revocation'
import type { Sync } from './sync'
import type { Settings, Signed, SignedOptions, WatchOptions } from './types'
import { throughOutages } from './waiting'

/** With the journal to fall back on, a request gets this long. */
const FALLBACK_AFTER_MS = 4000
/** A watch looks this often whether a report is due. */
const REPORT_CHECK_MS = 60_000
/** A busy relay may drop a live event and stay connected. */
const READ_AGAIN_MS = 600_000

function signedIn(folded: Folded, source: Signed['source']): Signed {
  const isComplete = !FIELDS.some((field) => gapOver(folded, field))
  // A path such as `__proto__` or `constructor` is a file like any other.
  const signed: Signed = { settings: {}, fields: {}, files: Object.create(null) as Signed['files'], source, isComplete }
  for (const key of knownKeys(folded)) {
    const { value, id: acceptanceId, order } = folded.values[key]!
    if (isField(key)) signed.fields[key] = { value: value ?? '', acceptanceId, order }
    else signed.files[pathOf(key) ?? key] = { value, acceptanceId, order }
  }
  return { ...signed, settings: valuesOf(signed, FIELDS) }
}

const valuesOf = ({ fields }: Signed, wanted: readonly Field[]): Settings =>
  Object.fromEntries(wanted.flatMap((field) => (fields[field] ? [[field, fields[field].value]] : [])))

type Parts = { sync: Sync; feed: LiveFeed; activity: Activity; reporter: Reporter; guard: RevocationGuard }

/** Hands out what the owner has signed, and reports that it was read. */
export class SignedReader {
  constructor(
    readonly parts: Parts,
    readonly warn: (message: string) => void,
  ) {}

  async read({ offline, signal, peek }: SignedOptions): Promise<Signed> {
    const { sync, guard } = this.parts
    sync.memory.readJournal()
    guard.checkOwnersWord()
    if (offline === true) return this.#fromJournal(peek)
    const mayFallBack = offline === 'fallback' && sync.memory.hasReadSettings
    const patience = { signal, onceWithinMs: mayFallBack ? FALLBACK_AFTER_MS : undefined }
    try {
      await sync.readAnswers(patience)
      await sync.readLacking(patience)
    } catch (error) {
      if (!isOutage(error)) throw error
      guard.checkOffline()
      if (!mayFallBack) throw error
      this.warn(`${(explained(error) as Error).message} Using what the owner had signed when the relay last answered.`)
      return this.#fromJournal(peek)
    }
    return this.#fromRelay(peek)
  }

  async *watch({ offline, signal, countsAsRead }: WatchOptions): AsyncGenerator<Signed, void> {
    const { sync, feed, guard, activity, reporter } = this.parts
    guard.checkOwnersWord()
    let last: string | undefined
    const isNews = ({ source, isComplete, fields, files }: Signed): boolean => {
      const before = last
      const ids = [...Object.entries(fields), ...Object.entries(files)].map(([key, each]) => [key, each.acceptanceId])
      last = JSON.stringify([source, isComplete, ids])
      return last !== before
    }
    try {
      const first = offline && sync.memory.hasReadSettings ? await this.read({ offline, signal }) : undefined
      if (first && isNews(first)) yield first
      const news = feed.listen(signal, () => Date.now() + REPORT_CHECK_MS)
      let readAtMs = Date.now()
      for await (const onRelay of news) {
        if (Math.abs(Date.now() - readAtMs) > READ_AGAIN_MS) {
          readAtMs = Date.now()
          // Waits on the same connection then ask again what became of their drafts.
          onRelay.clear()
          await throughOutages(() => sync.readAnswers({ signal }), this.warn, signal)
          feed.announce()
        }
        await throughOutages(() => sync.readLacking({ signal }), this.warn, signal)
        const signed = this.#fromRelay(true)
        if (countsAsRead?.(signed.settings) ?? true) activity.noteSettingsRead(sync.memory.folded)
        reporter.reportSoon()
        if (isNews(signed)) yield signed
      }
    } catch (error) {
      if (!signal?.aborted) throw error
    }
  }

  async checkConnection(signal?: AbortSignal): Promise<void> {
    const { sync, guard } = this.parts
    await sync.readAnswers({ signal })
    guard.checkOnline()
    await sync.relay.checkSocket(signal)
  }

  /** It throws where a draft that cannot be read may have set one of these fields. */
  narrowed(signed: Signed, wanted: readonly Field[]): Settings {
    const unknown = signed.isComplete ? [] : wanted.filter((field) => !signed.fields[field])
    if (unknown.length === 0) return valuesOf(signed, wanted)
    throw new AgentError(
      'incomplete_history',
      `The owner accepted draft ${this.parts.sync.memory.folded.gaps.at(-1)?.id}, which the relay no longer serves, ` +
        `so the approved ${unknown.join(', ')} cannot be told. The owner's console sends it again when it next runs. ` +
        'Otherwise propose the fields that you need again, and then ask for those fields only.',
    )
  }

  #fromRelay(peek = false): Signed {
    const { sync, guard, activity, reporter } = this.parts
    guard.checkOnline()
    if (!peek) activity.noteSettingsRead(sync.memory.folded)
    // The owner's console sends its settings to a relay only once the agent has shown up there.
    if (!peek || !activity.facts.sentTo[sync.relay.access.url]) reporter.reportSoon()
    return signedIn(sync.memory.folded, 'relay')
  }

  #fromJournal(peek = false): Signed {
    const { sync, guard, activity } = this.parts
    guard.checkOffline()
    if (!sync.memory.hasReadSettings)
      throw new AgentError('network_error', 'The journal holds no settings yet. Read them from the relay once.')
    sync.memory.save()
    if (!peek) activity.noteSettingsRead(sync.memory.folded)
    return signedIn(sync.memory.folded, 'journal')
  }
}
