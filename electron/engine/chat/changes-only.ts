import type { Publish } from '../contract'

/** Leaves out a value that is the same as its topic's last, which spares the window a redraw. */
export function changesOnly(publish: Publish): Publish {
  const published = new Map<string, string>()
  return (name, value) => {
    const text = JSON.stringify(value)
    if (text !== published.get(name)) publish(name, value)
    published.set(name, text)
  }
}
