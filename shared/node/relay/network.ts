import WebSocket from 'ws'
import { httpRequest } from './http'
import { RelayError, upgradeError } from './relay-error'
import { routeTo } from './route'
import type { Transport } from './transport'

/** Twice Buzz's own frame limit. */
const MAX_FRAME_BYTES = 1024 * 1024
/** Timed here, since the library's own limit does not run while a proxy is being reached. */
const HANDSHAKE_WAIT_MS = 10_000

export const network: Transport = {
  request: httpRequest,
  async dial(url, listener, signal) {
    const route = await routeTo(url)
    return new Promise((resolve, reject) => {
      const socket = new WebSocket(url, { maxPayload: MAX_FRAME_BYTES, perMessageDeflate: false, ...route.options })
      const close = (): void => socket.terminate()
      const giveUp = (why: RelayError): void => {
        reject(why)
        close()
      }
      const tooSlow = Object.assign(new Error('timed out'), { code: 'ETIMEDOUT' })
      const timer = setTimeout(() => giveUp(route.explain(tooSlow)), HANDSHAKE_WAIT_MS)
      let cause = new RelayError('disconnected', 'The relay closed the connection.')
      signal?.addEventListener('abort', close)
      socket.on('unexpected-response', (_, { statusCode = 0, headers }) =>
        giveUp(upgradeError(statusCode, url, headers.location)),
      )
      socket.on('error', (error) => (cause = route.explain(error)))
      socket.on('close', () => {
        clearTimeout(timer)
        signal?.removeEventListener('abort', close)
        reject(cause)
        listener.closed(cause)
      })
      socket.on('message', (data) => listener.message(data.toString()))
      socket.on('pong', () => listener.pong())
      socket.on('open', () => {
        clearTimeout(timer)
        resolve({ send: (text) => socket.send(text), ping: () => socket.ping(), close })
      })
      if (signal?.aborted) close()
    })
  },
}
