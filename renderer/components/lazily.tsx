import { useEffect, useState, type ComponentType } from 'react'

/** An animation frame runs before the paint, and a task that it queues runs after. */
const nextPaint = (): Promise<void> => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))

/**
 * A component whose code runs when it is first drawn. React's own `lazy` holds a result back for 300 ms to avoid
 * flicker, which is far longer than a screen's code takes to run. `afterPaint` is for a part of the first screen that
 * must not hold up the rest of it.
 */
export function lazily<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  { afterPaint = false } = {},
): ComponentType<Props> {
  let loaded: { Component?: ComponentType<Props>; error?: unknown } = {}
  return function Lazy(props: Props) {
    const [{ Component, error }, setOutcome] = useState(loaded)
    useEffect(() => {
      if (Component) return
      const loading = afterPaint ? nextPaint().then(load) : load()
      loading.then(
        (found) => setOutcome((loaded = { Component: found })),
        (error: unknown) => setOutcome({ error }),
      )
    }, [Component])
    if (error) throw error
    return Component ? <Component {...props} /> : null
  }
}
