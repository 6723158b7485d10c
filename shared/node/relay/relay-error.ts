export type RelayFault =
  | 'unreachable'
  | 'wrong-host'
  | 'certificate'
  | 'clock'
  | 'sign-in'
  | 'not-a-member'
  | 'disconnected'
  | 'no-answer'
  | 'rate-limited'
  /** The relay failed, and may do better next time. */
  | 'relay-error'
  /** The relay understood and said no. Asking again will not help. */
  | 'refused'

/** The message names the cause and the fix, for the person who runs the client. */
export class RelayError extends Error {
  override name = 'RelayError'

  constructor(
    readonly fault: RelayFault,
    message: string,
    /** The relay's own words, where it gave any. */
    readonly reply = '',
  ) {
    super(message)
  }

  /** Buzz gives the wait only in its text, in whole seconds. */
  get retryAfterMs(): number {
    return Math.min(120, Math.max(1, Number(/retry in (\d+)s/.exec(this.reply)?.[1] ?? 2))) * 1000
  }
}

/** Reads the machine-readable prefix (NIP-01) of an OK, CLOSED or NOTICE message. */
export function refusal(message: unknown): RelayError {
  // strfry puts "ERROR: " before the prefix.
  const words = typeof message === 'string' ? message.slice(0, 300) : ''
  const reply = words.replace(/^ERROR: (?=[a-z-]+:)/, '')
  const as = (fault: RelayFault, text: string): RelayError => new RelayError(fault, text, reply)
  if (reply.startsWith('rate-limited:')) return as('rate-limited', 'The relay asked us to slow down.')
  if (reply.startsWith('auth-required:')) return as('sign-in', `The relay did not accept the sign-in (${reply}).`)
  if (reply.includes('not a relay member'))
    return as('not-a-member', 'This key is not a member of the relay. Ask its operator to add it.')
  if (reply.includes('too far from server time'))
    return as('clock', "The relay refused the event's time. Set this computer's clock to the right time.")
  if (reply === '' || reply.startsWith('error:') || reply.includes('timed out until'))
    return as('relay-error', `The relay could not do it just now (${reply || 'it gave no reason'}).`)
  return as('refused', `The relay refused: ${reply}`)
}

/** `skew` is the relay's clock minus ours, in seconds. */
export function clockError(skew: number): RelayError {
  const seconds = Math.abs(Math.round(skew))
  const [size, unit] = seconds < 100 ? [1, 'seconds'] : seconds < 7200 ? [60, 'minutes'] : [3600, 'hours']
  const amount = `${Math.round(seconds / size)} ${unit} ${skew > 0 ? 'behind' : 'ahead of'}`
  return new RelayError('clock', `This computer's clock is ${amount} the relay's. Set the time automatically.`)
}

/** Node 20 does not read the system's certificates, and the packaged console ignores NODE_EXTRA_CA_CERTS. */
const howToTrust = (): string =>
  process.versions.electron
    ? "Add its authority to this system's trusted certificates, then restart."
    : "Set NODE_EXTRA_CA_CERTS to the path of its authority's certificate (a PEM file), then start again."

export function networkError(error: Error & { code?: string }, url: string): RelayError {
  const { host } = new URL(url)
  const code = error.code ?? ''
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN')
    return new RelayError('wrong-host', `The host ${host} was not found. Check its spelling, and your network.`)
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID')
    return new RelayError('certificate', `The certificate is for another host than ${host}. Check the address.`)
  if (code === 'CERT_HAS_EXPIRED' || code === 'CERT_NOT_YET_VALID')
    return new RelayError(
      'certificate',
      `The certificate of ${host} is out of date. Check your clock, or tell its operator.`,
    )
  if (/CERT|UNABLE_TO_VERIFY/.test(code))
    return new RelayError('certificate', `The certificate of ${host} is not trusted. ${howToTrust()}`)
  if (code === 'EPROTO' || code.startsWith('ERR_SSL'))
    return new RelayError(
      'certificate',
      `${host} does not speak TLS on this port. Check the port and the wss:// prefix.`,
    )
  if (code === 'ECONNREFUSED')
    return new RelayError('unreachable', `Nothing is listening at ${host}. Check the address, and that the relay runs.`)
  return new RelayError('unreachable', `${host} cannot be reached (${code || error.message}). Check your network.`)
}

/** Names only the proxy's host, since its address can hold a password. */
export function proxyError(error: Error & { code?: string }, url: string, proxy: string): RelayError {
  const direct = networkError(error, url)
  if (direct.fault === 'certificate') return direct
  const through = URL.canParse(proxy) ? `the proxy ${new URL(proxy).host}` : 'the proxy'
  const problem = `${new URL(url).host} cannot be reached through ${through} (${error.code ?? 'no connection'}).`
  return new RelayError('unreachable', `${problem} Check HTTPS_PROXY and HTTP_PROXY, or add the host to NO_PROXY.`)
}

/** The server answered the request for a WebSocket with an ordinary HTTP reply. */
export function upgradeError(status: number, url: string, location?: string): RelayError {
  const { host } = new URL(url)
  const as = (message: string): RelayError => new RelayError('wrong-host', message)
  if (status === 429 || status >= 500)
    return new RelayError('unreachable', `${host} is not taking connections just now (HTTP ${status}).`)
  if (status === 407)
    return new RelayError('unreachable', 'The proxy asks for a user name and password. Put them in HTTPS_PROXY.')
  if (status >= 300 && status < 400 && location && URL.canParse(location, url)) {
    const target = new URL(location, url).href.replace(/^http/, 'ws').slice(0, 300)
    return as(`${host} redirects to ${target}. If that is your relay, use that address.`)
  }
  if ([200, 400, 426].includes(status))
    return as(
      `${host} did not open a WebSocket (HTTP ${status}). If a web server stands in front of the relay, it must pass ` +
        'the Upgrade and Connection headers on. Otherwise, check the address.',
    )
  return as(
    `No relay is set up for the host ${host} (HTTP ${status}). Use the exact address that its operator gave you.`,
  )
}
