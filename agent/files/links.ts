// A link such as CLAUDE.md -> AGENTS.md is a second door to one watched file. It has no signed version of its own.
import { lookAt, realLocation, type Found } from './disk'
import type { Coverage } from './scopes'
import type { Swaps } from './swaps'
import type { WatchedFile } from './types'

export class Links {
  /** The links that led to a watched file at the start, by location. `to` is the link as it was written. */
  readonly #known = new Map<string, { to: string; target: WatchedFile }>()

  constructor(
    readonly coverage: Coverage,
    readonly swaps: Swaps,
    readonly check: (location: string) => void,
    readonly warn: (message: string) => void,
  ) {}

  remember(location: string): void {
    try {
      const found = lookAt(location)
      if (found.kind !== 'link') return
      const target = this.coverage.fileAt(realLocation(location))
      if (target && lookAt(target.location).kind === 'text') this.#known.set(location, { to: found.to, target })
    } catch {
      // What cannot be read, or leads in a circle, is reported when it is checked.
    }
  }

  /** Puts a known link back as it was, and gives whether the location is one. */
  repair(file: WatchedFile, found: Found): boolean {
    const known = this.#known.get(file.location)
    if (!known || found.kind === 'unsendable' || found.kind === 'other') return false
    if (found.kind === 'link' && found.to === known.to) return true
    if (found.kind !== 'text') this.warn(`${file.path} was removed or changed, and is a link to ${known.to} again.`)
    else if (!this.#writeThrough(known.target, found.text)) return false
    this.swaps.replace(file, { text: found.kind === 'text' ? found.text : null }, { linkTo: known.to })
    return true
  }

  warnIfUnwatched({ path, location }: WatchedFile): void {
    const target = realLocation(location)
    if (target === location || !this.coverage.scopeOf(target))
      this.warn(`${path} is a link that leaves the watched paths, and is not followed. Name it to have it watched.`)
  }

  /** An editor that saves by renaming replaces the link, though the edit was meant for its target. */
  #writeThrough(target: WatchedFile, text: string): boolean {
    this.check(target.location)
    const current = realLocation(target.location) === target.location ? lookAt(target.location) : undefined
    if (current?.kind !== 'text' && current?.kind !== 'nothing') return false
    const [seen, permissions] = current.kind === 'text' ? [current.text, current.permissions] : [null]
    const isWritten = this.swaps.replace(target, { text: seen }, { text, permissions })
    this.check(target.location)
    return isWritten
  }
}
