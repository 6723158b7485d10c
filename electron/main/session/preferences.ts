import { join } from 'node:path'
import * as z from 'zod/mini'
import { parseRelayUrl } from '../../../shared/protocol/events/relay-url'
import { fail, ok, type Result } from '../../../shared/protocol/base/result'
import { StoredFile } from '../files/stored-file'

const isRelayUrl = (url: string): boolean => {
  const parsed = parseRelayUrl(url)
  return parsed.ok && parsed.value === url
}

const shape = z.object({
  relays: z.array(z.object({ url: z.string().check(z.refine(isRelayUrl)), allowUnencrypted: z.boolean() })),
  usesBuiltIn: z.boolean(),
  /** Kept while the built-in relay is out of use, since agents still have its address. */
  builtInPort: z.nullable(z.int().check(z.minimum(1), z.maximum(65_535))),
  notifications: z.boolean(),
  explainedClosing: z.boolean(),
})
type Values = z.infer<typeof shape>

const DEFAULTS: Values = {
  relays: [],
  usesBuiltIn: false,
  builtInPort: null,
  notifications: true,
  explainedClosing: false,
}

/** The profile's settings. They are apart from the database, so that they outlive its loss. */
export class Preferences {
  readonly #file: StoredFile<Values>
  #values = DEFAULTS
  #isLoaded = false

  constructor(folder: string) {
    this.#file = new StoredFile(join(folder, 'settings.json'), 1, shape)
  }

  get values(): Values {
    return this.#values
  }

  load(tell: (notice: string) => void): Result<null> {
    const stored = this.#file.read()
    if (!stored.ok && stored.error.kind !== 'damaged') return fail(stored.error.message)
    if (!stored.ok)
      tell(
        `The settings were damaged, so your relays need adding again. The old file is ${this.#file.setAside('damaged')}.`,
      )
    this.#values = (stored.ok && stored.value) || DEFAULTS
    this.#isLoaded = true
    return ok(null)
  }

  /** A change counts only once it is on disk. */
  change(changes: Partial<Values>): Result<null> {
    if (!this.#isLoaded) return fail('The settings could not be opened, so they cannot be changed.')
    const values = { ...this.#values, ...changes }
    const written = this.#file.write(values)
    if (written.ok) this.#values = values
    return written
  }
}
