import { once } from 'node:events'
import { connect, createServer, type AddressInfo } from 'node:net'

/** Every event has one, over a WebSocket and over HTTP alike. */
const SIGNATURE = '"sig":"'

/** Stands between a client and a relay on this computer, and counts the events that the relay sends. */
export async function startTap(relayUrl: string) {
  const counted = { events: 0 }
  const server = createServer((client) => {
    const relay = connect(Number(new URL(relayUrl).port), '127.0.0.1')
    let tail = ''
    relay.on('data', (data: Buffer) => {
      const text = tail + data.toString('latin1')
      counted.events += text.split(SIGNATURE).length - 1
      tail = text.slice(1 - SIGNATURE.length)
    })
    client.on('error', () => relay.destroy()).pipe(relay)
    relay.on('error', () => client.destroy()).pipe(client)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}`, counted, stop: () => void server.close() }
}
