import { existsSync, readFileSync } from 'node:fs'
import { extname, join } from 'node:path'
import { protocol, type ProtocolResponse } from 'electron'
import { RENDERER_FOLDER } from '../files/bundle'

const SCHEME = 'app'
const HOST = 'countersign'
export const PAGE_URL = `${SCHEME}://${HOST}/index.html`

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
}

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "font-src 'self'",
  "worker-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')

/** Names that do not begin with a dot and hold no escapes, so that no path can leave the folder. */
const BUNDLE_PATH = /^(\/[\w-][\w.-]*)+$/

/** Compares scheme and host, since Node gives every custom scheme the origin "null". */
export function isAppUrl(text: string): boolean {
  const url = URL.parse(text)
  return url?.protocol === `${SCHEME}:` && url.host === HOST
}

/** Must run before the app is ready. */
export function declareAppScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ])
}

function responseTo(url: string): ProtocolResponse {
  const { pathname } = new URL(url)
  const type = CONTENT_TYPES[extname(pathname)]
  const file = join(RENDERER_FOLDER, pathname)
  if (!type || !isAppUrl(url) || !BUNDLE_PATH.test(pathname) || !existsSync(file))
    return { statusCode: 404, data: Buffer.alloc(0) }
  const headers = { 'Content-Type': type, 'Content-Security-Policy': POLICY, 'X-Content-Type-Options': 'nosniff' }
  // The files are small, and each turn of the busy main thread that a read waited for would delay the launch.
  return { headers, data: readFileSync(file) }
}

/**
 * The newer `protocol.handle` would load all of Node's `fetch` while the window waits, which is a third of this
 * thread's script time at launch. `protocol.registerSource` can take over once every supported Electron has it.
 */
export function serveBundle(): void {
  protocol.registerBufferProtocol(SCHEME, ({ url }, respond) => respond(responseTo(url)))
}
