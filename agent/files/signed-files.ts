import { dirname } from 'node:path'
import type { Signed } from '../core'
import type { SignedVersion } from './copies'
import type { Coverage } from './scopes'

/** The signed files that belong on this computer, and where. */
export class SignedFiles {
  #files: Signed['files'] = Object.create(null) as Signed['files']
  readonly #locations = new Set<string>()
  readonly #byFolder = new Map<string, Set<string>>()

  constructor(readonly coverage: Coverage) {}

  /** Gives the watched files that have a new acceptance. */
  update({ files }: Signed): { location: string; isTextNew: boolean }[] {
    const before = this.#files
    this.#files = files
    return Object.entries(files).flatMap(([path, { acceptanceId, value }]) => {
      const file = acceptanceId === before[path]?.acceptanceId ? undefined : this.coverage.fileNamed(path)
      if (!file) return []
      this.#index(file.location)
      return { location: file.location, isTextNew: value !== before[path]?.value }
    })
  }

  versionOf(path: string): SignedVersion | undefined {
    const signed = this.#files[path]
    return signed && { text: signed.value, acceptanceId: signed.acceptanceId }
  }

  hasText(path: string): boolean {
    return typeof this.#files[path]?.value === 'string'
  }

  get locations(): Iterable<string> {
    return this.#locations
  }

  locationsBelow(folder: string): Iterable<string> {
    return this.#byFolder.get(folder) ?? []
  }

  #index(location: string): void {
    this.#locations.add(location)
    for (let below = location; dirname(below) !== below; below = dirname(below)) {
      const folder = dirname(below)
      this.#byFolder.set(folder, (this.#byFolder.get(folder) ?? new Set<string>()).add(location))
    }
  }
}
