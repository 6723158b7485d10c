import type { IncomingMessage } from 'node:http'
import { hostname, networkInterfaces } from 'node:os'
import { httpUrl, isLoopbackHost, parseRelayUrl } from '../shared/protocol/events/relay-url'

export type Site = { host: string; port: number; publicUrl?: string; refusesWebPages: boolean }
export type Turnaway = { status: number; message: string }

export const socketUrl = (host: string, port: number): string =>
  `ws://${host.includes(':') ? `[${host}]` : host}:${port}`

/** `localhost` and `127.0.0.1` are one relay, and so are `ws://` and `http://`. */
function canonical(address: string): string | undefined {
  const url = parseRelayUrl(address)
  return url.ok ? httpUrl(url.value).replace(/^(https?:\/\/)localhost(?=[:/]|$)/, '$1127.0.0.1') : undefined
}

/**
 * The names under which the relay answers. A proof of identity must name one, or another relay could pass on a proof
 * that it was given; so the `Host` header, which the sender chooses, cannot simply be believed.
 */
export class Addresses {
  constructor(readonly site: Site) {}

  isOurs(request: IncomingMessage, signedUrl: string | undefined, path = ''): boolean {
    const signed = canonical(signedUrl ?? '')
    return signed !== undefined && this.#namesFor(request).some((name) => canonical(name) + path === signed)
  }

  /** Any web page can reach a loopback port: directly, which sets `Origin`, or by rebinding its name, which sets `Host`. */
  turnaway(request: IncomingMessage): Turnaway | undefined {
    const { host = '', origin } = request.headers
    if (this.#namesFor(request).length === 0)
      return { status: 404, message: 'relay: no community is configured for this host' }
    // Some WebSocket libraries send the relay's own address, which serves no page, as their origin.
    const isFromPage = origin !== undefined && canonical(origin) !== canonical(`ws://${host}`)
    return isFromPage && this.site.refusesWebPages
      ? { status: 403, message: 'relay: web pages may not use this relay' }
      : undefined
  }

  #namesFor({ headers, socket }: IncomingMessage): string[] {
    const { host, port, publicUrl } = this.site
    const asked = `ws://${headers.host ?? ''}`
    const url = URL.canParse(asked) ? new URL(asked) : undefined
    const isLoopback = url !== undefined && isLoopbackHost(url.hostname)
    if (publicUrl) return isLoopback && Number(url.port) === port ? [publicUrl, asked] : [publicUrl]
    // The port may differ, for a tunnel that ends on this computer.
    if (isLoopback && isLoopbackHost(socket.remoteAddress?.replace('::ffff:', '') ?? '')) return [asked]
    if (isLoopbackHost(host)) return []
    const interfaces = Object.values(networkInterfaces()).flatMap((each) => each ?? [])
    const own = [host, hostname(), ...interfaces.filter(({ internal }) => !internal).map(({ address }) => address)]
    return own.map((name) => socketUrl(name, port)).filter((name) => canonical(name) === canonical(asked))
  }
}
