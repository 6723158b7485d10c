import { fail, ok, type Result } from '../base/result'

const SOCKET_SCHEMES: Record<string, string> = { 'ws:': 'ws:', 'wss:': 'wss:', 'http:': 'ws:', 'https:': 'wss:' }

export const isLoopbackHost = (hostname: string): boolean =>
  ['localhost', '[::1]', '::1'].includes(hostname) || /^127(\.\d{1,3}){3}$/.test(hostname)

/** Gives one spelling for each relay: `ws(s)://host[:port][/path]`. A bare host means `wss://`, but for loopback. */
export function parseRelayUrl(typed: string): Result<string> {
  const text = typed.trim().replace(/^["'<]|["'>]$/g, '')
  if (text === '') return fail('No relay address was given. One looks like wss://relay.example.com.')
  if (/\s/.test(text)) return fail('A relay address has no spaces in it. Give one relay at a time.')
  if (/^(wss?|https?)(:\/?(?!\/)|\/\/)/i.test(text))
    return fail('A relay address starts with wss:// (a colon, two slashes).')
  const hasScheme = text.includes('://')
  const absolute = hasScheme ? text : `wss://${text}`
  if (!URL.canParse(absolute)) return fail('The host name or the port of this relay address is not valid.')
  const url = new URL(absolute)
  const scheme = !hasScheme && isLoopbackHost(url.hostname) ? 'ws:' : SOCKET_SCHEMES[url.protocol]
  if (!scheme) return fail(`A relay address starts with wss://, not ${url.protocol}//.`)
  if (url.username || url.password) return fail('A relay address has no user name or password: your key signs you in.')
  // To a web server, /nostr and /nostr/ are different places.
  const path = url.pathname.replace(/\/+$/, '/')
  return ok(`${scheme}//${url.host}${path === '/' ? '' : path}${url.search}`)
}

/** True when traffic to this relay would cross a network without TLS. */
export const isUnencryptedRemote = (url: string): boolean =>
  url.startsWith('ws://') && !isLoopbackHost(new URL(url).hostname)

export function httpUrl(relayUrl: string, path = ''): string {
  const { origin, pathname } = new URL(relayUrl.replace(/^ws/, 'http'))
  return origin + pathname.replace(/\/$/, '') + path
}
