import type { Topics } from '../../../shared/api/calls'

type Entry = [name: keyof Topics, value: unknown]

/** The latest value of each topic, kept for the next window and for the tray. */
export class TopicBoard {
  readonly #latest: Partial<Topics> = {}
  readonly #listeners: ((...entry: Entry) => void)[] = []

  get<Name extends keyof Topics>(name: Name): Topics[Name] | undefined {
    return this.#latest[name]
  }

  entries(): Entry[] {
    return Object.entries(this.#latest) as Entry[]
  }

  publish<Name extends keyof Topics>(name: Name, value: Topics[Name]): void {
    this.#latest[name] = value
    for (const listener of this.#listeners) listener(name, value)
  }

  forget(name: keyof Topics): void {
    delete this.#latest[name]
  }

  listen(listener: (...entry: Entry) => void): void {
    this.#listeners.push(listener)
  }
}
