// What a stock Nostr library does for the same job. The clock starts once the library has loaded.
// Usage: `replay LIBRARY RELAY_URL SECRET_HEX` or `verify FILE`. Prints a PeerResult.
import { on, once } from 'node:events'
import { createReadStream } from 'node:fs'
import { createInterface } from 'node:readline'
import rust from '@rust-nostr/nostr-sdk'
import { makeAuthEvent } from 'nostr-tools/nip42'
import { decrypt, getConversationKey } from 'nostr-tools/nip44'
import { finalizeEvent, getPublicKey, verifyEvent, type Event } from 'nostr-tools/pure'
import { setNostrWasm, verifyEvent as verifyWithWasm } from 'nostr-tools/wasm'
import { initNostrWasm } from 'nostr-wasm'
import { WebSocket } from 'ws'

/** `count` is the drafts that are pending, or the lines that are valid. */
export type PeerResult = { ms: number; count: number }
/** Gives the plaintext of an event whose signature holds. */
type Opener = (event: Event, agent: string) => string | undefined

function nostrTools(secret: Uint8Array, verify: (event: Event) => boolean): Opener {
  const keys = new Map<string, Uint8Array>()
  return (event, agent) => {
    const key = keys.get(agent) ?? getConversationKey(secret, agent)
    keys.set(agent, key)
    return verify(event) ? decrypt(event.content, key) : undefined
  }
}

/** Its bindings offer no way to keep a conversation key. */
function rustNostr(secretHex: string): Opener {
  rust.loadWasmSync()
  const secret = rust.SecretKey.parse(secretHex)
  return (event, agent) =>
    rust.Event.fromJson(JSON.stringify(event)).verify()
      ? rust.nip44Decrypt(secret, rust.PublicKey.parse(agent), event.content)
      : undefined
}

/** NIP-AD's recipe: fetch both kinds, drop duplicates, verify, decrypt, and join on `requestId`. */
async function replay(url: string, secret: Uint8Array, open: Opener): Promise<number> {
  const socket = new WebSocket(url)
  const frames = on(socket, 'message')
  await once(socket, 'open')
  const filter = {
    kinds: [44300, 44301],
    '#p': [getPublicKey(secret)],
    limit: 1000,
    until: undefined as number | undefined,
  }
  const ids = new Set<string>()
  const asked: string[] = []
  const answered = new Set<string>()
  let idsBeforePage = -1

  for await (const [data] of frames) {
    const [type, second, event] = JSON.parse(String(data)) as [string, string, Event]
    if (type === 'AUTH') {
      socket.send(JSON.stringify(['AUTH', finalizeEvent(makeAuthEvent(url, second), secret)]))
    } else if (type === 'OK' || type === 'EOSE') {
      if (ids.size === idsBeforePage) break
      idsBeforePage = ids.size
      socket.send(JSON.stringify(['REQ', 'drafts', filter]))
    } else if (type !== 'EVENT') {
      throw new Error(`The relay said ${String(data)}`)
    } else if (!ids.has(event.id)) {
      ids.add(event.id)
      filter.until = event.created_at
      const plaintext = open(event, event.tags.find(([name]) => name === 'agent')?.[1] ?? '')
      if (plaintext === undefined) continue
      const { requestId } = JSON.parse(plaintext) as { requestId: string }
      if (event.kind === 44300) asked.push(requestId)
      else answered.add(requestId)
    }
  }
  socket.terminate()
  return asked.filter((requestId) => !answered.has(requestId)).length
}

async function verifyLines(file: string): Promise<number> {
  let valid = 0
  for await (const line of createInterface(createReadStream(file))) if (verifyWithWasm(JSON.parse(line))) valid++
  return valid
}

function prepare([job, subject = '', url = '', secretHex = '']: string[]): () => Promise<number> {
  if (job === 'verify') return () => verifyLines(subject)
  const secret = Buffer.from(secretHex, 'hex')
  const verify = subject === 'nostr-tools' ? verifyEvent : verifyWithWasm
  const open = subject === 'rust-nostr' ? rustNostr(secretHex) : nostrTools(secret, verify)
  return () => replay(url, secret, open)
}

setNostrWasm(await initNostrWasm())
const work = prepare(process.argv.slice(2))
const started = performance.now()
const count = await work()
console.log(JSON.stringify({ ms: performance.now() - started, count } satisfies PeerResult))
