import type { BuiltInRelayState, RelayProblem } from '../../../shared/api/session'
import { isLoopbackHost, isUnencryptedRemote, parseRelayUrl } from '../../../shared/protocol/events/relay-url'
import { fail, type Result } from '../../../shared/protocol/base/result'
import { BuiltInRelay, firstFreePort } from '../built-in-relay/supervisor'
import type { EngineKeeper } from '../engine-thread/engine-keeper'
import type { Preferences } from './preferences'

const RELAY_LIMIT = 32
const LAST_RELAY = 'This is your only relay, and drafts cannot arrive without one. Add another first.'

const problem = (message: string): Result<never, RelayProblem> => fail({ unencrypted: false, message })

/** The relays that the owner chose, which are the only ones that the engine is told to read drafts from. */
export class RelayList {
  readonly #builtIn: BuiltInRelay
  #owner?: string

  constructor(
    readonly folder: string,
    readonly preferences: Preferences,
    readonly engine: EngineKeeper,
    readonly onChange: () => void,
  ) {
    this.#builtIn = new BuiltInRelay(folder, () => {
      this.#announce()
      if (this.#builtIn.state?.state === 'running') engine.nudge('retryRelays')
    })
  }

  get count(): number {
    const { relays, usesBuiltIn } = this.preferences.values
    return relays.length + Number(usesBuiltIn)
  }

  get builtInState(): BuiltInRelayState | null {
    return this.preferences.values.usesBuiltIn ? this.#builtIn.state : null
  }

  /** Puts the stored list to work, once a launch, and again for a new owner, whom the built-in relay must then admit. */
  async resume(owner: string): Promise<void> {
    if (owner === this.#owner) return
    this.#owner = owner
    const { usesBuiltIn, builtInPort } = this.preferences.values
    if (usesBuiltIn) await this.#builtIn.start(builtInPort ?? (await firstFreePort(this.folder)), owner)
    else this.#announce()
  }

  add(address: string, allowUnencrypted: boolean): Result<null, RelayProblem> {
    const parsed = parseRelayUrl(address)
    if (!parsed.ok) return problem(parsed.error)
    const url = parsed.value
    const { relays } = this.preferences.values
    const { hostname, port } = new URL(url)
    if (relays.some((relay) => relay.url === url)) return problem(`${url} is already on the list.`)
    if (isLoopbackHost(hostname) && Number(port) === this.builtInState?.port)
      return problem(`${url} is the built-in relay, which is already on the list.`)
    if (relays.length >= RELAY_LIMIT) return problem(`The list holds at most ${RELAY_LIMIT} relays. Remove one first.`)
    if (isUnencryptedRemote(url) && !allowUnencrypted) {
      const message = `${url} is not encrypted. Anyone on the network could see who sends you drafts, and hold them back. Use wss:// if the relay has it.`
      return fail({ unencrypted: true, message })
    }
    const saved = this.#save({ relays: [...relays, { url, allowUnencrypted: isUnencryptedRemote(url) }] })
    return saved.ok ? saved : problem(saved.error)
  }

  remove(url: string): Result<null> {
    if (this.count <= 1) return fail(LAST_RELAY)
    return this.#save({ relays: this.preferences.values.relays.filter((relay) => relay.url !== url) })
  }

  async startBuiltIn(newPort?: number): Promise<Result<null>> {
    if (!this.#owner) return fail('The built-in relay serves one owner, so it needs your key first.')
    if (newPort !== undefined && (newPort < 1024 || newPort > 65_535))
      return fail('A port is a number from 1024 to 65535.')
    const port = newPort ?? this.preferences.values.builtInPort ?? (await firstFreePort(this.folder))
    const saved = this.preferences.change({ usesBuiltIn: true, builtInPort: port })
    if (saved.ok) await this.#builtIn.start(port, this.#owner)
    return saved
  }

  stopBuiltIn(): Promise<void> {
    return this.#builtIn.stop()
  }

  async removeBuiltIn(): Promise<Result<null>> {
    if (this.count <= 1) return fail(LAST_RELAY)
    const saved = this.#save({ usesBuiltIn: false })
    if (saved.ok) await this.#builtIn.stop()
    return saved
  }

  #save(changes: Parameters<Preferences['change']>[0]): Result<null> {
    const saved = this.preferences.change(changes)
    if (saved.ok) this.#announce()
    return saved
  }

  #announce(): void {
    this.onChange()
    const builtIn = this.builtInState
    if (builtIn?.state === 'starting') return
    const allowed = this.preferences.values.relays.filter(
      (one) => one.allowUnencrypted || !isUnencryptedRemote(one.url),
    )
    // Whatever has taken the port may be another profile's relay, whose empty inbox would pass for this one's.
    const own = builtIn && builtIn.state !== 'port-taken' ? [builtIn.url] : []
    const why = 'Another program has the port of the built-in relay. Choose another port in Settings.'
    const unusable = builtIn?.state === 'port-taken' ? [{ url: builtIn.url, why }] : []
    this.engine.setRelays({ urls: [...new Set([...own, ...allowed.map(({ url }) => url)])], unusable })
  }
}
