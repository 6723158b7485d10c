import { dirname } from 'node:path'
import { messageOf } from '../../shared/protocol/base/result'
import { grouped } from '../../shared/protocol/base/text'
import { AgentError, type Agent, type Signed } from '../core'
import { CheckTimers } from './check-timers'
import { Copies, isUndecided } from './copies'
import { lookAt, realLocation, statsOf, type Found } from './disk'
import { EarlierWatchers } from './earlier-watchers'
import { FolderWatches } from './folder-watches'
import { Links } from './links'
import { Reconciler } from './reconciler'
import { coverageOf, rememberedScopes, rememberScopes, type Coverage, type NamedScope } from './scopes'
import { EditSender } from './sender'
import { SignedFiles } from './signed-files'
import { SkippedFiles } from './skipped-files'
import { Swaps } from './swaps'
import type { FileEvent, FileOptions, WatchedFile } from './types'

export const MOST_FILES = 10_000
const RETRY_MS = 5000

/** The system's message names a temporary file, which differs at each try. */
const causeOf = (error: unknown): string => messageOf(error).replace(/, \w+ '.*/s, '')

/** Keeps the named files as signed, from `start` until `stop`. The caller tells it what is signed. */
export class FileWatcher {
  readonly #coverage: Coverage
  readonly #signed: SignedFiles
  readonly #copies: Copies
  readonly #swaps: Swaps
  readonly #sender: EditSender
  readonly #reconciler: Reconciler
  readonly #links: Links
  readonly #folders: FolderWatches
  readonly #timers = new CheckTimers((location) => this.#check(location))
  readonly #skipped: SkippedFiles
  readonly #warnings = new Set<string>()
  #earlierWatchers?: EarlierWatchers
  #pollTimer?: NodeJS.Timeout
  /** The first file that could not be checked or written. */
  failedPath?: string

  constructor(
    readonly agent: Agent,
    scopes: NamedScope[],
    signed: Signed,
    readonly options: FileOptions,
  ) {
    // A link that stands where a signed file should be is an edit, and does not widen what is watched.
    const followed = scopes.filter(({ link }) => !link || typeof signed.files[link.path]?.value !== 'string')
    this.#coverage = coverageOf(agent, followed)
    this.#signed = new SignedFiles(this.#coverage)
    this.#signed.update(signed)
    const [emit, onProblem] = [this.#emit, this.#warn]
    this.#skipped = new SkippedFiles(agent, (file) => emit({ type: 'skipped', ...file }))
    this.#copies = new Copies(agent)
    this.#swaps = new Swaps(agent, {
      onLateText: (file, text, seen) => this.#reconciler.holdLateText(file, text, seen),
      onLateUnsendable: (file, aside) => this.#reconciler.holdLateUnsendable(file, aside),
      onProblem,
    })
    this.#sender = new EditSender(agent, this.#copies, {
      signedTextOf: (path) => this.#signed.versionOf(path)?.text,
      onDecided: (copy) => {
        emit({ type: 'decided', path: copy.path, copy: this.#copies.describe(copy) })
        this.#check(copy.location)
      },
      onProblem,
    })
    const parts = { copies: this.#copies, swaps: this.#swaps, sender: this.#sender, emit }
    this.#reconciler = new Reconciler(agent, { ...parts, isAfter: options.after ?? false })
    this.#links = new Links(this.#coverage, this.#swaps, (location) => this.#check(location), onProblem)
    this.#folders = new FolderWatches(this.#coverage, {
      onFile: (location) => this.#checkSoon(location),
      onFolderReplaced: (folder) => {
        for (const location of this.#signed.locationsBelow(folder)) this.#checkSoon(location)
      },
      onProblem,
    })
  }

  /** Unless it sets `failedPath`, every file is then as signed, or may stay. Call `stop` even if it throws. */
  start(): void {
    const present = this.#scan()
    try {
      this.#register(present)
    } catch (error) {
      const problem = `Nothing is watched: ${this.agent.stateDir}, where edits are saved, cannot be written`
      throw new AgentError('user_error', `${problem} (${causeOf(error)}). Mend that, or set COUNTERSIGN_STATE_DIR.`)
    }
    this.#takeCharge(present)

    for (const { base } of this.#coverage.scopes)
      if (!this.#coverage.leadsToFiles(base)) this.#warn(`${base} is left out, since it is a program's own.`)
      else if (!statsOf(base)) this.#warn(`${base} does not exist yet.`)
    const { pollMs } = this.options
    if (pollMs) this.#pollTimer = setInterval(() => this.#checkAll(this.#folders.scan()), pollMs)
    this.#emit({ type: 'watching', count: new Set([...present, ...this.#signed.locations].filter(statsOf)).size })
  }

  /** Gives whether the signed text of a watched file has changed. */
  update(signed: Signed): boolean {
    const accepted = this.#signed.update(signed)
    for (const { location } of accepted) this.#check(location)
    return accepted.some(({ isTextNew }) => isTextNew)
  }

  stop(): void {
    clearInterval(this.#pollTimer)
    this.#folders.close()
    this.#sender.stop()
    this.#swaps.close()
    this.#timers.clear()
    this.#skipped.report()
    this.#earlierWatchers?.leave()
  }

  readonly #emit = (event: FileEvent): void => this.options.onEvent?.(event)

  /** Trouble that lasts is said once. */
  readonly #warn = (message: string): void => {
    if (!this.#warnings.has(message)) this.#emit({ type: 'warning', message })
    this.#warnings.add(message)
  }

  #scan(): string[] {
    const present: string[] = []
    for (const location of this.#folders.scan())
      if (present.push(location) > MOST_FILES && !this.#earlierWatchers)
        throw new AgentError('user_error', `These paths hold over ${grouped(MOST_FILES)} files. Name fewer of them.`)
    return present
  }

  /** Records what is watched from now on, and which files were there before that. */
  #register(present: string[]): void {
    this.#earlierWatchers = new EarlierWatchers(this.agent.pubkey, this.#coverage, () => this.#takeCharge(this.#scan()))
    const namedBefore = coverageOf(this.agent, rememberedScopes(this.agent))
    for (const location of present) {
      const file = this.#coverage.fileAt(location)
      if (file && namedBefore.fileAt(location)?.path !== file.path) this.#reconciler.markFirstVersion(file)
      if (file && !this.#signed.hasText(file.path)) this.#links.remember(location)
    }
    rememberScopes(this.agent, this.#coverage.scopes)
  }

  /** Picks up what an earlier process left unfinished, then looks at every file. */
  #takeCharge(present: string[]): void {
    const isOurs = ({ path, location }: WatchedFile): boolean => this.#ourFileAt(location)?.path === path
    this.#swaps.resume(isOurs)
    for (const copy of this.#copies.all()) if (isUndecided(copy) && isOurs(copy)) this.#sender.add(copy)
    this.#checkAll(present)
  }

  #ourFileAt(location: string): WatchedFile | undefined {
    const file = this.#coverage.fileAt(location)
    const other = file && this.#earlierWatchers?.inChargeOf(location)
    if (!other) return file
    const whose = other.agent === this.agent.pubkey ? '' : ', for another agent'
    this.#warn(`Process ${other.pid} already watches some of these files${whose}. This one takes over when it stops.`)
  }

  #checkAll(present: Iterable<string>): void {
    for (const location of new Set([...present, ...this.#signed.locations, ...this.#skipped.locations]))
      this.#check(location)
  }

  #checkSoon(location: string): void {
    this.#timers.afterChange(location, this.#signed.hasText(this.#coverage.fileAt(location)?.path ?? ''))
  }

  #check(location: string): void {
    const file = this.#ourFileAt(location)
    if (!file) return
    try {
      const { root } = this.#coverage.scopeOf(location)!
      if (!statsOf(root)) return this.#warn(`${root} is gone. Its files are watched again once it is back.`)
      if (realLocation(dirname(location)) !== dirname(location))
        return this.#warn(`${file.path} is left alone: a folder above it has become a link.`)
      const found = lookAt(location)
      if (found.kind === 'nothing' && location.includes('\uFFFD'))
        this.#warn(`${file.path} is left alone: its name is not UTF-8. Rename it to have it watched.`)
      this.#skipped.note(file, found, this.#signed.hasText(file.path))
      if (!this.#links.repair(file, found)) this.#compare(file, found)
    } catch (error) {
      this.failedPath ??= file.path
      this.#warn(`${file.path} could not be checked or written (${causeOf(error)}). Trying again.`)
      this.#timers.after(location, RETRY_MS)
    }
  }

  #compare(file: WatchedFile, found: Found): void {
    const signed = this.#signed.versionOf(file.path)
    if (found.kind === 'text' || found.kind === 'nothing') {
      const isNamed = this.#coverage.scopeOf(file.location)?.base === file.location
      this.#reconciler.reconcile({ file, found, signed, isNamed })
    } else if (found.kind === 'link') {
      if (typeof signed?.text !== 'string') return this.#links.warnIfUnwatched(file)
      this.#warn(`${file.path} had become a link to ${found.to}. The signed file is back in its place.`)
      this.#reconciler.replaceLink(file, signed)
    } else if (found.kind === 'other' && typeof signed?.text === 'string') {
      this.#warn(`${file.path} is left alone: something that is not a file stands in its place.`)
    }
  }
}
