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

  small = (): Promise<Fleet> => this.fleet({ agents: 3, drafts: 30, pending: 6 })
  year = (): Promise<Fleet> => this.fleet(this.#history(1))
  tenfold = (): Promise<Fleet> => this.fleet(this.#history(10))

  /** One agent with this many versions of its prompt, and one draft pending. */
  veteran = (versions: number): Promise<Fleet> =>
    this.fleet({ agents: 1, drafts: versions + 1, pending: 1, acceptsAll: true })

  /** New agents whose pending drafts each have a row of their own. */
  backlog = (agents: number, each: number): Promise<Fleet> =>
    this.fleet({ agents, drafts: agents * (each + 1), pending: agents * each, hasNoStacks: true })

  fleet = async (shape: Shape): Promise<Fleet> => {
    const key = JSON.stringify(shape)
    return this.#fleets.get(key) ?? this.#fleets.set(key, new Fleet(shape)).get(key)!.generate()
  }

  /** A failure is reported, and the run goes on with new workloads, since it may have left these half changed. */
  attempt = (what: string, work: () => Promise<unknown>): Promise<unknown> =>
    work().catch((error: unknown) => {
      this.report.failure(what, error)
      return this.dispose()
    })

  async dispose(): Promise<void> {
    const fleets = [...this.#fleets.values()]
    this.#fleets.clear()
    await Promise.allSettled(fleets.map((fleet) => fleet.dispose()))
  }

  #history(multiple: number): Shape {
    return { agents: 30, drafts: this.scaled(10_000, 120) * multiple, pending: this.scaled(200, 30) }
  }
}
