import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { AgentError, type Agent, type Settings, type Signed } from '../core'
import { signedUntilRevoked } from '../files/until-revoked'
import type { FileWatcher } from '../files/watcher'
import { PRIVATE_FILE, writeAtomically } from '../state/disk'
import { onSignals, Program } from './program'
import type { RunOptions } from './types'
import { withSettings } from './variables'

/** The console sends a new agent its settings a moment after the agent joins. */
const WAIT_FOR_FIRST_SETTINGS_MS = 15_000
/** Changes that were accepted together arrive one by one, and should cost one restart. */
const GATHER_CHANGES_MS = 300
const ENDING_SIGNALS = ['SIGTERM', 'SIGHUP', 'SIGINT', 'SIGQUIT']

const hasAnything = ({ fields, files }: Signed): boolean => Object.keys({ ...fields, ...files }).length > 0

async function firstSigned(agent: Agent, { signal, watch, onNotice }: RunOptions): Promise<Signed> {
  const signed = await agent.signed({ offline: 'fallback', signal })
  // An acceptance that cannot be read may have set any field. This names the ones in doubt, and throws.
  if (!signed.isComplete) await agent.configuration({ offline: true })
  if (hasAnything(signed) || watch) return signed

  onNotice?.('The owner has signed nothing for this agent yet. Waiting a moment.')
  const timeout = AbortSignal.timeout(WAIT_FOR_FIRST_SETTINGS_MS)
  for await (const later of agent.watchSigned({ signal: AbortSignal.any([timeout, signal ?? timeout]) }))
    if (hasAnything(later)) return later
  signal?.throwIfAborted()
  throw new AgentError(
    'user_error',
    'Nothing was started: open the console, or send a prompt with `countersign propose`.',
  )
}

/** One `runProgram` call: the program, its restarts, and the files that are watched meanwhile. */
class Supervisor {
  readonly #ended = new AbortController()
  readonly #promptFolder = mkdtempSync(join(tmpdir(), 'countersign-run-'))
  readonly #promptFile = join(this.#promptFolder, 'system-prompt.md')
  #settings: Settings = {}
  #watcher?: FileWatcher
  #program?: Program
  #restartTimer?: NodeJS.Timeout
  #isRestarting = false
  #wasAskedToEnd = false
  #failure?: unknown

  constructor(
    readonly agent: Agent,
    readonly options: RunOptions,
  ) {}

  async run(signed: Signed): Promise<number> {
    const { signal, forwardSignals } = this.options
    let stopForwarding: (() => void) | undefined
    signal?.addEventListener('abort', () => this.#end(), { signal: this.#ended.signal })
    try {
      this.#setSettings(signed.settings)
      await this.#watchFiles(signed)
      signal?.throwIfAborted()
      if (forwardSignals) stopForwarding = onSignals((name, isOursToPass) => this.#hear(name, isOursToPass))
      this.#program = this.#start()
      this.#listenToOwner().catch((error: unknown) => this.#end(error))
      for (;;) {
        const exitCode = await this.#program.exitCode
        await this.#program.stop()
        if (this.#failure) throw this.#failure
        if (!this.#isRestarting || this.#wasAskedToEnd) return exitCode
        this.#program = this.#start()
      }
    } finally {
      this.#ended.abort()
      clearTimeout(this.#restartTimer)
      this.#watcher?.stop()
      stopForwarding?.()
      rmSync(this.#promptFolder, { recursive: true, force: true })
    }
  }

  readonly #notify = (message: string): void => this.options.onNotice?.(message)

  #start(): Program {
    const { command, args = [], cwd, env = process.env, passKey } = this.options
    if (Object.values(this.#settings).some((value) => value.includes('\0')))
      throw new AgentError('user_error', 'A signed setting holds a NUL character, which no variable can. Edit it out.')
    this.#isRestarting = false
    clearTimeout(this.#restartTimer)
    // With the name, a `countersign` that the program starts acts as the same agent.
    const inherited = { ...env, COUNTERSIGN_AGENT: this.agent.name, ...(passKey ? this.agent.variables() : {}) }
    return new Program(
      command,
      args,
      { cwd, env: withSettings(inherited, this.#settings, this.#promptFile) },
      this.#notify,
    )
  }

  async #watchFiles(signed: Signed): Promise<void> {
    const { watch, cwd } = this.options
    if (!watch) return
    const [{ readScopes }, { FileWatcher }] = await Promise.all([import('../files/scopes'), import('../files/watcher')])
    const options = { cwd, ...watch }
    this.#watcher = new FileWatcher(this.agent, readScopes(this.agent, options), signed, options)
    this.#watcher.start()
    const { failedPath } = this.#watcher
    if (failedPath)
      throw new AgentError('user_error', `Nothing was started: ${failedPath} may not be as it was signed.`)
  }

  async #listenToOwner(): Promise<void> {
    const { signal } = this.#ended
    const startedWith = this.#settings
    // A program that is not restarted keeps its variables, and the owner must not be told that it has the new ones.
    const countsAsRead = (settings: Settings): boolean =>
      this.options.restart || isDeepStrictEqual(settings, startedWith)
    for await (const signed of signedUntilRevoked(this.agent, this.#notify, { signal, countsAsRead })) {
      if (signal.aborted) return
      const haveFilesChanged = this.#watcher?.update(signed) ?? false
      // A gap in the history leaves values out, which is no reason to restart without them.
      const settings = { ...this.#settings, ...signed.settings }
      const haveSettingsChanged = !isDeepStrictEqual(settings, this.#settings)
      if (haveSettingsChanged) this.#setSettings(settings)
      if (haveSettingsChanged || haveFilesChanged) this.#afterChange(haveSettingsChanged)
    }
  }

  #setSettings(settings: Settings): void {
    this.#settings = settings
    writeAtomically(this.#promptFile, settings.systemPrompt ?? '', PRIVATE_FILE, { isCache: true })
  }

  #afterChange(haveSettingsChanged: boolean): void {
    if (!this.options.restart) {
      if (haveSettingsChanged) this.#notify('The owner signed new settings. The program gets them at its next start.')
      return
    }
    clearTimeout(this.#restartTimer)
    this.#restartTimer = setTimeout(() => {
      this.#notify('The owner signed a change. Restarting the program.')
      this.#isRestarting = true
      void this.#program?.stop()
    }, GATHER_CHANGES_MS)
  }

  #hear(name: NodeJS.Signals, isOursToPass: boolean): void {
    // A program may outlive the signal, as one that reloads on SIGHUP does. It only calls off a restart under way.
    if (this.#isRestarting && ENDING_SIGNALS.includes(name)) this.#wasAskedToEnd = true
    if (isOursToPass) this.#program?.signal(name)
  }

  #end(failure?: unknown): void {
    if (this.#ended.signal.aborted) return
    this.#failure ??= failure
    this.#wasAskedToEnd = true
    void this.#program?.stop()
  }
}

/**
 * Starts a program on what the owner signed, and gives its exit code. An abort stops the program. So does a
 * revocation, which then rejects.
 */
export async function runProgram(agent: Agent, options: RunOptions): Promise<number> {
  if (options.command.trim() === '') throw new AgentError('user_error', 'Name the program to run.')
  const signed = await firstSigned(agent, options)
  return new Supervisor(agent, options).run(signed)
}
