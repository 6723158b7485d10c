// A web server in front of a test's relay, with which the test loses, changes or refuses HTTP requests.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import { httpRequest } from '../../shared/node/relay/http'
import { httpUrl } from '../../shared/protocol/events/relay-url'

/** `handle({ path, forward })` gives `{ status, body }`, or nothing to cut the connection. Sockets pass untouched. */
export async function inFrontOf(relay, handle) {
  const server = createServer(async (request, response) => {
    const body = request.method === 'POST' ? await text(request) : undefined
    const forward = () => httpRequest(httpUrl(relay.url, request.url), { headers: request.headers, body })
    const reply = await handle({ path: request.url, forward })
    if (reply) response.writeHead(reply.status, reply.headers).end(reply.body)
    else response.destroy()
  })
  server.on('upgrade', (request, socket) => {
    const upstream = connect(relay.port, '127.0.0.1')
    const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`)
    upstream.write(`GET / HTTP/1.1\r\n${headers.join('')}\r\n`)
    socket
      .on('error', () => upstream.destroy())
      .pipe(upstream)
      .on('error', () => socket.destroy())
      .pipe(socket)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return `ws://127.0.0.1:${server.address().port}`
}
