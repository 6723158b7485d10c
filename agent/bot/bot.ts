import { setMaxListeners } from 'node:events'
import { join } from 'node:path'
import { sentAtMs, type Message } from '../../shared/protocol/chat/messages'
import { reachWith } from '../../shared/node/chat/relays'
import type { Manifest } from '../../shared/protocol/commands'
import type { RelayConnection } from '../../shared/node/relay/connection'
import { npubOf } from '../../shared/protocol/events/keys'
import { network } from '../../shared/node/relay/network'
import { stayConnected } from '../../shared/node/relay/reconnect'
import { messageOf } from '../../shared/protocol/base/result'
import { pause } from '../../shared/protocol/base/time'
import { AgentError } from '../core/errors'
import { announce } from './announce'
import { Dispatcher } from './dispatch'
import { CommandClaims } from './claims'
import { Listener } from './listen'
import { Replies } from './replies'
import { readSetup, type BotOptions, type BotSetup } from './setup'

export type Bot = {
  pubkey: string
  npub: string
  manifest: Manifest
  /** Takes no more commands, gives running ones up to five seconds to answer, and disconnects. */
  stop(): Promise<void>
}

const STOP_GRACE_MS = 5000

function openClaims({ stateFolder, signer }: BotSetup): CommandClaims {
  try {
    return new CommandClaims(join(stateFolder, signer.pubkey))
  } catch (error) {
    const need = 'The bot must record which commands it ran, in a `stateFolder` that it can write to.'
    throw new AgentError('user_error', `${need} ${messageOf(error)}`)
  }
}

/** Resolves once each relay is being listened to or has failed once. A relay that is down is retried until `stop`. */
export async function startBot(options: BotOptions): Promise<Bot> {
  const setup = readSetup(options)
  const { signer, authTag, relays, indexers, manifest, report } = setup
  const claims = openClaims(setup)
  const [stopping, stopped] = [new AbortController(), new AbortController()]
  setMaxListeners(0, stopping.signal, stopped.signal)
  const dialling = { signer, authTag, transport: network, signal: stopped.signal }
  const connections = new Map<string, RelayConnection>()
  const reach = reachWith((url) => connections.get(url), dialling)
  const dispatcher = new Dispatcher(setup, claims, new Replies(setup, reach, stopped.signal), stopping.signal)
  const listener = new Listener(setup)
  const running = new Set<Promise<void>>()
  let isStarting = true

  function take(message: Message, via: string, mayHaveRun = false): void {
    const work = dispatcher
      .dispatch(message, via, mayHaveRun)
      .catch((error: unknown) => report('A command could not be taken up.', error))
      .finally(() => running.delete(work))
    running.add(work)
  }

  const told = new Set<string>()
  let announcing = Promise.resolve()
  const announceInTurn = (): Promise<void> =>
    (announcing = announcing.then(async () => {
      const connected = relays.filter((url) => connections.get(url)?.isOpen)
      for (const problem of await announce(setup, [...connected, ...indexers], reach)) {
        if (!told.has(problem) && !stopping.signal.aborted) report(problem)
        told.add(problem)
      }
    }))

  const keepListening = (url: string): Promise<void> =>
    new Promise((settled, failed) => {
      let lastFault = ''
      async function session(connection: RelayConnection): Promise<void> {
        connections.set(url, connection)
        const stored = await listener.listen(connection, claims.since, (message) => take(message, url))
        // With no record of earlier runs, whatever a relay already holds may have run, whatever its date says.
        const mayHaveRun = claims.isNew && isStarting
        for (const message of stored.sort((a, b) => sentAtMs(a) - sentAtMs(b))) take(message, url, mayHaveRun)
        lastFault = ''
        settled()
        if (!isStarting) await announceInTurn()
      }
      const { done } = stayConnected({ ...dialling, url }, session, ({ fault, message }) => {
        if (fault !== lastFault) report(`${url}: ${message} The bot keeps trying.`)
        lastFault = fault
        settled()
      })
      done.catch((error: unknown) =>
        isStarting ? failed(error) : report(`The bot stopped listening on ${url}.`, error),
      )
    })

  async function stop(): Promise<void> {
    stopping.abort()
    await Promise.race([Promise.all(running), pause(STOP_GRACE_MS, stopped.signal)])
    stopped.abort()
  }

  try {
    await Promise.all(relays.map(keepListening))
    isStarting = false
    await announceInTurn()
  } catch (error) {
    await stop()
    throw error
  }
  return { pubkey: signer.pubkey, npub: npubOf(signer.pubkey), manifest, stop }
}
