import { app } from 'electron'
import { devDependencies } from '../../../package.json'
import type { EngineSignals } from '../../../shared/api/engine'
import type { Session } from '../../../shared/api/session'
import { OwnerKey } from '../identity/owner-key'
import { TopicBoard } from '../ipc/topics'
import { EngineKeeper } from '../engine-thread/engine-keeper'
import { log, logError } from '../files/log'
import { startsAtLogin } from '../desktop/login-item'
import { Preferences } from './preferences'
import { RelayList } from './relay-list'

const CRASH_LIMIT = 3
const CRASH_PERIOD_MS = 60_000
const NOTICE_LIMIT = 10
const ENGINE_FAILED =
  'Countersign cannot keep its inbox running, so no drafts are being fetched. Saved decisions are safe.'

const ELECTRON = {
  version: process.versions.electron,
  intended: devDependencies.electron,
  isFallback: parseInt(process.versions.electron) < parseInt(devDependencies.electron),
}

/** Takes a profile from its files on disk to an open inbox, and tells the window how far it got. */
export class OwnerSession {
  readonly topics = new TopicBoard()
  readonly engine: EngineKeeper
  readonly ownerKey: OwnerKey
  readonly preferences: Preferences
  readonly relays: RelayList
  /** Why the inbox cannot open yet. A missing relay is reported separately. */
  #obstacle: Session | null = { phase: 'opening' }
  #opening = Promise.resolve()
  #crashTimes: number[] = []
  #noticeSerial = 0

  constructor(
    readonly folder: string,
    drawn: Promise<void>,
    arrivals: (arrivals: EngineSignals['arrivals']) => void,
  ) {
    const crashed = (): void => this.#recover()
    this.engine = new EngineKeeper(folder, this.topics, drawn, { arrivals, crashed, notice: this.tell })
    this.ownerKey = new OwnerKey(folder)
    this.preferences = new Preferences(folder)
    this.relays = new RelayList(folder, this.preferences, this.engine, () => this.refresh())
    this.topics.publish('notices', [])
  }

  open(): Promise<void> {
    this.#opening = this.#opening.then(async () => {
      this.#reach({ phase: 'opening' })
      const obstacle = await this.#openInbox().catch((error): Session => {
        logError('The inbox did not open', error)
        return { phase: 'stopped', message: ENGINE_FAILED }
      })
      if (obstacle) log(`Not open: ${obstacle.phase} ${'trouble' in obstacle ? obstacle.trouble : ''}`)
      this.#reach(obstacle)
    })
    return this.#opening
  }

  async close(): Promise<void> {
    this.ownerKey.wipe()
    await this.engine.stop()
  }

  refresh(): void {
    const { relays, notifications } = this.preferences.values
    this.topics.publish('settings', {
      relays: relays.map(({ url }) => url),
      builtIn: this.relays.builtInState,
      notifications,
      startAtLogin: startsAtLogin(),
      profileFolder: this.folder,
      version: app.getVersion(),
      electron: ELECTRON,
    })
    const { owner } = this.ownerKey
    const phase = this.relays.count > 0 ? 'ready' : 'no-relay'
    this.topics.publish('session', this.#obstacle ?? (owner ? { phase, owner } : { phase: 'no-key' }))
  }

  readonly tell = (text: string): void => {
    const others = (this.topics.get('notices') ?? []).filter((notice) => notice.text !== text)
    this.topics.publish('notices', [...others, { id: this.#noticeSerial++, text }].slice(-NOTICE_LIMIT))
  }

  dismiss(id: number): void {
    this.topics.publish('notices', this.topics.get('notices')?.filter((notice) => notice.id !== id) ?? [])
  }

  async #openInbox(): Promise<Session | null> {
    const loaded = this.preferences.load(this.tell)
    if (!loaded.ok) return { phase: 'stopped', message: loaded.error }
    const known = this.ownerKey.load()
    if (!known.ok) return known.error
    // The built-in relay needs only the public key, so it takes drafts even while the keychain is locked.
    if (this.ownerKey.owner) void this.relays.resume(this.ownerKey.owner.pubkey)
    const secretKey = await this.ownerKey.open()
    if (!secretKey.ok) return secretKey.error
    const opened = await this.engine.open(secretKey.value)
    return opened.ok ? null : { phase: 'stopped', message: opened.error.message }
  }

  #reach(obstacle: Session | null): void {
    this.#obstacle = obstacle
    this.refresh()
  }

  #recover(): void {
    this.#crashTimes = [...this.#crashTimes.filter((time) => Date.now() - time < CRASH_PERIOD_MS), Date.now()]
    if (this.#crashTimes.length >= CRASH_LIMIT) return this.#reach({ phase: 'stopped', message: ENGINE_FAILED })
    this.tell('Syncing stopped on an internal error and was restarted. Saved decisions are safe.')
    void this.open()
  }
}
