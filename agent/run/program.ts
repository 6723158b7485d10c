import { spawn, spawnSync, type ChildProcess, type SpawnOptions } from 'node:child_process'
import { constants } from 'node:os'
import { isatty } from 'node:tty'
import { pause } from '../../shared/protocol/base/time'
import { HAS_PROCESS_FOLDER, markOf, processFacts, processIds } from '../files/processes'

const GRACE_MS = 10_000
const LOOK_EVERY_MS = 25
const SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2']
/** A terminal sends these to the program itself, and many programs take a second Ctrl-C as "quit now". */
const KEYBOARD_SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT']

/** Each running process with its parent. Empty on Windows. */
function parentage(): [pid: number, parent: number | undefined][] {
  if (HAS_PROCESS_FOLDER) return processIds().map((pid) => [pid, processFacts(pid)?.parent])
  const listing = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' }).stdout ?? ''
  return [...listing.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)])
}

/** A shell or `npm start` often stands between us and the agent, and may not pass a signal on. */
function withDescendants(root: number): number[] {
  const all = parentage()
  const family = new Set([root])
  for (const member of family) for (const [pid, parent] of all) if (parent === member) family.add(pid)
  return [...family]
}

/** One run of a program, on our terminal and in our process group. */
export class Program {
  /** As a shell gives it: 128 plus the signal's number, 127 for not found, 126 for not executable. */
  readonly exitCode: Promise<number>
  readonly #child: ChildProcess
  #stopped?: Promise<void>

  constructor(command: string, args: readonly string[], options: SpawnOptions, onProblem: (message: string) => void) {
    this.#child = spawn(command, args, { ...options, stdio: 'inherit' })
    this.exitCode = new Promise((resolve) => {
      this.#child.on('exit', (code, signal) => resolve(signal ? 128 + constants.signals[signal] : (code ?? 1)))
      this.#child.on('error', ({ code }: NodeJS.ErrnoException) => {
        if (this.#child.pid !== undefined) return
        onProblem(code === 'ENOENT' ? `${command} was not found.` : `${command} could not be started (${code}).`)
        resolve(code === 'ENOENT' ? 127 : 126)
      })
    })
  }

  signal(name: NodeJS.Signals): void {
    this.#child.kill(name)
  }

  /** Asks the program and all that it started to end, and kills whatever is left after ten seconds. */
  stop(): Promise<void> {
    return (this.#stopped ??= this.#stop())
  }

  async #stop(): Promise<void> {
    const { pid, exitCode, signalCode } = this.#child
    if (pid === undefined || exitCode !== null || signalCode !== null) return
    const marks = new Map(withDescendants(pid).map((each) => [each, markOf(each)]))
    const running = (): number[] => [...marks.keys()].filter((each) => markOf(each) && markOf(each) === marks.get(each))
    const signalAll = (name: NodeJS.Signals): void => {
      for (const each of running()) {
        try {
          process.kill(each, name)
        } catch {
          // It ended just now, or belongs to another user.
        }
      }
    }
    signalAll('SIGTERM')
    for (let waited = 0; waited < GRACE_MS && running().length > 0; waited += LOOK_EVERY_MS) await pause(LOOK_EVERY_MS)
    signalAll('SIGKILL')
    await this.exitCode
  }
}

/** Gives the function that ends the forwarding. `isOursToPass` is false when the program has had the signal already. */
export function onSignals(listener: (name: NodeJS.Signals, isOursToPass: boolean) => void): () => void {
  const names = SIGNALS.filter((name) => name in constants.signals)
  const hear = (name: NodeJS.Signals): void => listener(name, !(isatty(0) && KEYBOARD_SIGNALS.includes(name)))
  for (const name of names) process.on(name, hear)
  return () => names.forEach((name) => process.off(name, hear))
}
