import type { ListPatch } from '../../../shared/api/patches'

type Entry<Item> = { inputs: unknown[]; item: Item; text: string }

/** Remembers what the window has of a list, so that it is sent only what changed. */
export class ListTopic<Item extends { id: string }> {
  #entries?: Map<string, Entry<Item>>

  get items(): Item[] {
    return [...(this.#entries?.values() ?? [])].map(({ item }) => item)
  }

  /** An item is built again only when one of its `inputs` is not the same value or object as last time. */
  patch<Source>(
    sources: Source[],
    idOf: (source: Source) => string,
    inputsOf: (source: Source) => unknown[],
    build: (source: Source) => Item | undefined,
  ): ListPatch<Item> {
    const before = this.#entries
    const entries = new Map<string, Entry<Item>>()
    const put: Item[] = []
    for (const source of sources) {
      const [id, inputs] = [idOf(source), inputsOf(source)]
      let entry = before?.get(id)
      if (!entry?.inputs.every((input, i) => input === inputs[i])) {
        const item = build(source)
        if (!item) continue
        const text = JSON.stringify(item)
        if (text !== entry?.text) put.push(item)
        entry = { inputs: inputsOf(source), item, text }
      }
      entries.set(id, entry)
    }
    this.#entries = entries
    return { isWhole: !before, put, drop: [...(before?.keys() ?? [])].filter((id) => !entries.has(id)) }
  }
}

export const isEmpty = ({ isWhole, put, drop }: ListPatch<unknown>): boolean =>
  !isWhole && put.length + drop.length === 0
