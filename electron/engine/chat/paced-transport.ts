import { remembered } from '../../../shared/protocol/base/collections'
import type { Transport } from '../../../shared/node/relay/transport'

/** Half of the 50 requests in five seconds that Buzz allows a key, so that drafts and decisions keep the rest. */
export const QUERIES_PER_WINDOW = 25
const WINDOW_MS = 5000

/** Holds back queries that would go over chat's share of a relay. What the owner sends never waits. */
export function paced(transport: Transport): Transport {
  const slotsByRelay = new Map<string, number[]>()

  function waitMs(url: string): number {
    const slots = remembered(slotsByRelay, url, (): number[] => [])
    const now = performance.now()
    const at = slots.length < QUERIES_PER_WINDOW ? now : Math.max(now, slots.shift()! + WINDOW_MS)
    slots.push(at)
    return at - now
  }

  return {
    request: transport.request,
    async dial(url, listener, signal) {
      const socket = await transport.dial(url, listener, signal)
      function send(text: string): void {
        const wait = /^\["(REQ|COUNT)"/.test(text) ? waitMs(url) : 0
        if (wait > 0) setTimeout(() => socket.send(text), wait).unref()
        else socket.send(text)
      }
      return { ...socket, send }
    },
  }
}
