import { Fleet, type Shape } from './fleet'
import { Report } from './report'

/** Remembers a measurement of a fleet, for the sections that compare with it. */
export function oncePerFleet<T>(measure: (fleet: Fleet) => Promise<T>): (fleet: Fleet) => Promise<T> {
  const results = new WeakMap<Fleet, Promise<T>>()
  return (fleet) => results.get(fleet) ?? results.set(fleet, measure(fleet)).get(fleet)!
}

/** What the sections share. Each workload is generated when it is first asked for. */
export class Bench {
  readonly report = new Report()
  readonly #fleets = new Map<string, Fleet>()

  constructor(readonly scale: number) {}

  scaled = (size: number, least = 1): number => Math.max(least, Math.round(size * this.scale))

  small = (): Promise<Fleet> => this.#fleet('small', { agents: 3, drafts: 30, pending: 6 })
  year = (): Promise<Fleet> => this.#fleet('year', this.#history(1))
  tenfold = (): Promise<Fleet> => this.#fleet('tenfold', this.#history(10))

  crowd(): Promise<Fleet> {
    const agents = this.scaled(1000, 30)
    return this.#fleet('crowd', { agents, drafts: agents * 6, pending: agents * 5 })
  }

  async dispose(): Promise<void> {
    for (const fleet of this.#fleets.values()) await fleet.dispose()
  }

  #history(multiple: number): Shape {
    return { agents: 30, drafts: this.scaled(10_000, 120) * multiple, pending: this.scaled(200, 30) }
  }

  async #fleet(name: string, shape: Shape): Promise<Fleet> {
    return this.#fleets.get(name) ?? this.#fleets.set(name, new Fleet(shape)).get(name)!.generate()
  }
}
