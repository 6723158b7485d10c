import { useRef, useState } from 'react'
import { messageOf, type Result } from '../../shared/protocol/base/result'

export type Action = {
  isBusy: boolean
  error: string | null
  /** Does nothing while an earlier run is unfinished, so a double click counts once. */
  run(work: () => Promise<Result<unknown> | void>): void
  clearError(): void
}

/** The progress and the failure of whatever a form or a button asks of the main process. */
export function useAction(): Action {
  const [isBusy, setBusy] = useState(false)
  const [error, setError] = useState<string | null>(null)
  const isRunning = useRef(false)

  async function run(work: () => Promise<Result<unknown> | void>): Promise<void> {
    if (isRunning.current) return
    isRunning.current = true
    setBusy(true)
    setError(null)
    try {
      const outcome = await work()
      if (outcome && !outcome.ok) setError(outcome.error)
    } catch (thrown) {
      setError(messageOf(thrown))
    }
    isRunning.current = false
    setBusy(false)
  }

  return { isBusy, error, run: (work) => void run(work), clearError: () => setError(null) }
}
