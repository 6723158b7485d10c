import { backoffMs, pause } from '../../protocol/base/time'
import { RelayConnection, type ConnectionOptions } from './connection'
import { RelayError } from './relay-error'

export type Reconnecting = {
  /** Retries now if the relay is down, and checks for a dead socket if it seems to be up. */
  wake(): void
  /** Settles once the signal has aborted. It rejects if the session throws anything but a `RelayError`. */
  done: Promise<void>
}

/** A connection that lasted this long was healthy, so the next failure starts the backoff afresh. */
const HEALTHY_AFTER_MS = 10_000

/** Runs `session` on each new connection, and reconnects with backoff whenever it fails or the connection ends. */
export function stayConnected(
  options: ConnectionOptions & { signal: AbortSignal },
  session: (connection: RelayConnection) => Promise<void>,
  onDown: (cause: RelayError) => void,
): Reconnecting {
  const { signal } = options
  let connection: RelayConnection | undefined
  let waiting = new AbortController()
  let failures = 0
  signal.addEventListener('abort', () => waiting.abort(), { once: true })

  async function run(): Promise<void> {
    while (!signal.aborted) {
      let connectedAt = Infinity
      try {
        connection = await RelayConnection.open(options)
        connectedAt = Date.now()
        await session(connection)
        throw await connection.closed
      } catch (error) {
        if (signal.aborted) return
        if (!(error instanceof RelayError)) throw error
        onDown(error)
      } finally {
        connection?.close()
      }
      if (Date.now() - connectedAt > HEALTHY_AFTER_MS) failures = 0
      waiting = new AbortController()
      if (!signal.aborted) await pause(backoffMs(failures++), waiting.signal)
    }
  }

  return {
    done: run(),
    wake() {
      failures = 0
      waiting.abort()
      connection?.checkAlive()
    },
  }
}
