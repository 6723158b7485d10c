import { RelayError } from './relay-error'
import { builtIn, routeTo } from './route'
import type { HttpRequest, HttpResponse } from './transport'

const MAX_RESPONSE_BYTES = 256 * 1024 * 1024

export async function httpRequest(url: string, request: HttpRequest): Promise<HttpResponse> {
  const { headers, body, signal, timeoutMs = 30_000, connectTimeoutMs = timeoutMs } = request
  const client = builtIn(url.startsWith('https:') ? 'node:https' : 'node:http') as typeof import('node:http')
  const route = await routeTo(url)
  return new Promise((resolve, reject) => {
    const options = { method: body === undefined ? 'GET' : 'POST', headers, signal, agent: false, ...route.options }
    const onError = (error: Error): void => reject(error instanceof RelayError ? error : route.explain(error))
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
    // A request that still waits for a proxy reports no error of its own when it is destroyed.
    const giveUp = (cause: RelayError): void => {
      reject(cause)
      outgoing.destroy(cause)
    }
    const timer = setTimeout(() => giveUp(new RelayError('no-answer', 'The relay did not answer in time.')), timeoutMs)
    const unreachable = new RelayError(
      'unreachable',
      'The relay did not take the connection in time. Check your network.',
    )
    const connectTimer = setTimeout(
      () => (outgoing.socket?.connecting ?? true) && giveUp(unreachable),
      connectTimeoutMs,
    )
    outgoing.on('error', onError).on('close', () => [timer, connectTimer].forEach(clearTimeout))
    outgoing.end(body)
  })
}
