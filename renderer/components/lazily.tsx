import { useEffect, useState, type ComponentType } from 'react'

/**
 * A component whose code runs when it is first drawn. React's own `lazy` holds a result back for 300 ms to avoid
 * flicker, which is far longer than a screen's code takes to run.
 */
export function lazily<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let loaded: { Component?: ComponentType<Props>; error?: unknown } = {}
  return function Lazy(props: Props) {
    const [{ Component, error }, setOutcome] = useState(loaded)
    useEffect(() => {
      if (Component) return
      load().then(
        (found) => setOutcome((loaded = { Component: found })),
        (error: unknown) => setOutcome({ error }),
      )
    }, [Component])
    if (error) throw error
    return Component ? <Component {...props} /> : null
  }
}
