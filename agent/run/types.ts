import type { Abortable } from '../core'
import type { FileOptions } from '../files'

export type RunOptions = Abortable & {
  command: string
  args?: readonly string[]
  cwd?: string
  /** What the signed settings are added to. The default is this process's environment. */
  env?: Record<string, string | undefined>
  /** Files to keep as signed. They are so before the program starts. */
  watch?: FileOptions
  /** Restarts the program when the owner signs a change to its settings or its watched files. */
  restart?: boolean
  /** Gives the program the agent's secret key, attestation and relay, as `BUZZ_*` variables. */
  passKey?: boolean
  /** Passes this process's signals on to the program, and so keeps them from ending this process. */
  forwardSignals?: boolean
  /** Hears of restarts and waits. */
  onNotice?: (message: string) => void
}
