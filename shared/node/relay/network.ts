import WebSocket from 'ws'
import { httpRequest, tlsOptions } from './http'
import { networkError, RelayError, upgradeError } from './relay-error'
import type { Transport } from './transport'

/** Twice Buzz's own frame limit. */
const MAX_FRAME_BYTES = 1024 * 1024

export const network: Transport = {
  request: httpRequest,
  dial: (url, listener, signal) =>
    new Promise((resolve, reject) => {
      const limits = { handshakeTimeout: 10_000, maxPayload: MAX_FRAME_BYTES, perMessageDeflate: false }
      const socket = new WebSocket(url, { ...limits, ...tlsOptions(url) })
      const close = (): void => socket.terminate()
      let cause = new RelayError('disconnected', 'The relay closed the connection.')
      signal?.addEventListener('abort', close)
      socket.on('unexpected-response', (_, response) => {
        reject(upgradeError(response.statusCode ?? 0, url))
        close()
      })
      socket.on('error', (error) => (cause = networkError(error, url)))
      socket.on('close', () => {
        signal?.removeEventListener('abort', close)
        reject(cause)
        listener.closed(cause)
      })
      socket.on('message', (data) => listener.message(data.toString()))
      socket.on('pong', () => listener.pong())
      socket.on('open', () => resolve({ send: (text) => socket.send(text), ping: () => socket.ping(), close }))
      if (signal?.aborted) close()
    }),
}
