import type { Topics } from '../../../shared/api/calls'
import { patchDecisions, patchQueue, type Patches } from '../../../shared/api/patches'

/** What a window is sent for a topic: its value or, for a long list, a patch to the value that it has. */
export type TopicMessage = { name: keyof Topics; body: unknown; isPatch: boolean }

/** The latest value of each topic, kept for the next window and for the tray. */
export class TopicBoard {
  readonly #latest: Partial<Topics> = {}
  readonly #listeners: ((message: TopicMessage) => void)[] = []

  get<Name extends keyof Topics>(name: Name): Topics[Name] | undefined {
    return this.#latest[name]
  }

  /** The messages that bring a new window up to date. */
  soFar(): TopicMessage[] {
    const { queue, decisions, ...values } = this.#latest
    const messages = Object.entries(values).map(([name, body]) => ({ name, body, isPatch: false }) as TopicMessage)
    if (decisions)
      messages.push({ name: 'decisions', body: { isWhole: true, put: decisions, drop: [] }, isPatch: true })
    if (!queue) return messages
    const { rows, unverified, ...counts } = queue
    const body: Patches['queuePatch'] = { isWhole: true, put: [...rows, ...unverified], drop: [], counts }
    return [...messages, { name: 'queue', body, isPatch: true }]
  }

  publish<Name extends Exclude<keyof Topics, 'queue' | 'decisions'>>(name: Name, value: Topics[Name]): void {
    this.#latest[name] = value
    this.#announce({ name, body: value, isPatch: false })
  }

  patchQueue(patch: Patches['queuePatch']): void {
    this.#latest.queue = patchQueue(this.#latest.queue, patch)
    this.#announce({ name: 'queue', body: patch, isPatch: true })
  }

  patchDecisions(patch: Patches['decisionsPatch']): void {
    this.#latest.decisions = patchDecisions(this.#latest.decisions, patch)
    this.#announce({ name: 'decisions', body: patch, isPatch: true })
  }

  forget(name: keyof Topics): void {
    delete this.#latest[name]
  }

  listen(listener: (message: TopicMessage) => void): void {
    this.#listeners.push(listener)
  }

  #announce(message: TopicMessage): void {
    for (const listener of this.#listeners) listener(message)
  }
}
