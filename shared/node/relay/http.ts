import { createRequire } from 'node:module'
import type { SecureContext } from 'node:tls'
import { networkError, RelayError } from './relay-error'
import type { HttpRequest, HttpResponse } from './transport'

const MAX_RESPONSE_BYTES = 256 * 1024 * 1024

/** Loading TLS takes a good part of a short command's life, so it waits for the first secure address. */
const builtIn = createRequire(process.execPath)
let systemTrust: { secureContext?: SecureContext } | undefined

/** Trusts the system's certificates as well as Node's own. Node 20 cannot list them: there, NODE_EXTRA_CA_CERTS applies. */
export function tlsOptions(url: string): { secureContext?: SecureContext } {
  if (!/^(wss|https):/.test(url)) return {}
  const tls = builtIn('node:tls') as typeof import('node:tls')
  if (!tls.getCACertificates) return {}
  return (systemTrust ??= {
    secureContext: tls.createSecureContext({ ca: [...tls.getCACertificates(), ...tls.getCACertificates('system')] }),
  })
}

export function httpRequest(url: string, request: HttpRequest): Promise<HttpResponse> {
  const { headers, body, signal, timeoutMs = 30_000, connectTimeoutMs = timeoutMs } = request
  const client = builtIn(url.startsWith('https:') ? 'node:https' : 'node:http') as typeof import('node:http')
  return new Promise((resolve, reject) => {
    const options = { method: body === undefined ? 'GET' : 'POST', headers, signal, agent: false, ...tlsOptions(url) }
    const onError = (error: Error): void => reject(error instanceof RelayError ? error : networkError(error, url))
    const outgoing = client.request(url, options, (response) => {
      const parts: Buffer[] = []
      let size = 0
      response.on('error', onError).on('data', (part: Buffer) => {
        parts.push(part)
        size += part.length
        if (size > MAX_RESPONSE_BYTES)
          outgoing.destroy(new RelayError('relay-error', "The relay's answer is over 256 MiB."))
      })
      response.on('end', () =>
        resolve({
          status: response.statusCode ?? 0,
          body: Buffer.concat(parts).toString(),
          date: response.headers.date,
        }),
      )
    })
    const giveUp = (): void => void outgoing.destroy(new RelayError('no-answer', 'The relay did not answer in time.'))
    const timer = setTimeout(giveUp, timeoutMs)
    const unreachable = new RelayError(
      'unreachable',
      'The relay did not take the connection in time. Check your network.',
    )
    const connectTimer = setTimeout(
      () => outgoing.socket?.connecting && outgoing.destroy(unreachable),
      connectTimeoutMs,
    )
    outgoing.on('error', onError).on('close', () => [timer, connectTimer].forEach(clearTimeout))
    outgoing.end(body)
  })
}
