import type { Agent } from 'node:http'
import { createRequire } from 'node:module'
import type { SecureContext } from 'node:tls'
import { isLoopbackHost } from '../../protocol/events/relay-url'
import { networkError, proxyError, type RelayError } from './relay-error'

/** How to reach an address: the options for its request, and the words for a failure. */
type Route = { options: { agent?: Agent; secureContext?: SecureContext }; explain(error: Error): RelayError }

const PROXY_VARIABLES = ['HTTPS_PROXY', 'HTTP_PROXY', 'ALL_PROXY']

/** Loading TLS takes a good part of a short command's life, so it waits for the first secure address. */
export const builtIn = createRequire(process.execPath)
let systemTrust: Route['options'] | undefined

/** Trusts the system's certificates as well as Node's own. Node 20 cannot list them: there, NODE_EXTRA_CA_CERTS applies. */
function tlsOptions(url: string): Route['options'] {
  if (!/^(wss|https):/.test(url)) return {}
  const tls = builtIn('node:tls') as typeof import('node:tls')
  if (!tls.getCACertificates) return {}
  return (systemTrust ??= {
    secureContext: tls.createSecureContext({ ca: [...tls.getCACertificates(), ...tls.getCACertificates('system')] }),
  })
}

/** Follows the usual proxy variables and NO_PROXY, but never for this computer's own ports. */
export async function routeTo(url: string): Promise<Route> {
  const direct: Route = { options: tlsOptions(url), explain: (error) => networkError(error, url) }
  const isProxySet = PROXY_VARIABLES.some((name) => process.env[name] || process.env[name.toLowerCase()])
  if (!isProxySet || isLoopbackHost(new URL(url).hostname)) return direct
  const { ProxyAgent } = await import('proxy-agent')
  const agent = new ProxyAgent()
  // Left to itself, the library would look for WSS_PROXY, which nobody sets. The request is not needed for this.
  const proxy = await agent.getProxyForUrl(url.replace(/^ws/, 'http'), undefined as never)
  if (!proxy) return direct
  agent.getProxyForUrl = () => proxy
  return { options: { ...direct.options, agent }, explain: (error) => proxyError(error, url, proxy) }
}
