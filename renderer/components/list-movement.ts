const PAGE = 10

const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: PAGE,
  PageUp: -PAGE,
  End: Infinity,
  Home: -Infinity,
}

export const stepFor = (key: string): number | undefined => STEPS[key]

/** The item `step` places from `index`, stopping at the ends. With nothing active, `index` is -1. */
export const itemAfter = <Item>(items: readonly Item[], index: number, step: number): Item | undefined =>
  items[Math.max(0, Math.min(items.length - 1, index + step))]
