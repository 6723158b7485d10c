import { once } from 'node:events'
import { isBuiltin } from 'node:module'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { parsePublicKey } from '../shared/protocol/events/keys'
import { isLoopbackHost, parseRelayUrl } from '../shared/protocol/events/relay-url'
import { speedUpSignatures } from '../shared/node/threads/signature-speed'
import { messageOf, type Result } from '../shared/protocol/base/result'
import { ensureElectron } from './runtime/electron.js'
import { exitCodeOf, handOver, SetupError } from './runtime/programs.js'

export type RelayFlags = { host: string; port: string; data?: string; publicUrl?: string; allowOwner?: string[] }

const LISTEN_ADVICE: Record<string, string> = {
  EADDRINUSE: 'The port is taken. Stop what is using it, or choose another with --port.',
  EADDRNOTAVAIL: '--host must be an address of this computer.',
  ENOTFOUND: '--host must be an address of this computer.',
  EACCES: 'Choose a --data folder that this user may write, and a --port above 1023.',
}

const defaultDataFolder = (): string =>
  join(process.env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'countersign', 'relay')

function read<T>(flag: string, result: Result<T>): T {
  if (!result.ok) throw new SetupError(`${flag}: ${result.error}`)
  return result.value
}

function readFlags(flags: RelayFlags) {
  const host = flags.host
    .trim()
    .toLowerCase()
    .replace(/^\[|\]$/g, '')
  const port = /^\d+$/.test(flags.port.trim()) ? Number(flags.port) : NaN
  if (!(port <= 65_535)) throw new SetupError('--port takes a number up to 65535. With 0, a free port is picked.')
  const publicUrl = flags.publicUrl === undefined ? undefined : read('--public-url', parseRelayUrl(flags.publicUrl))
  const typedOwners = flags.allowOwner?.flatMap((list) =>
    list
      .trim()
      .split(/[\s,]+/)
      .filter((key, i) => key || i === 0),
  )
  const allowedOwners = typedOwners?.map((key) => read('--allow-owner', parsePublicKey(key)))
  if (!allowedOwners && (publicUrl || !isLoopbackHost(host)))
    throw new SetupError('Other computers could reach this relay, so name who may use it: --allow-owner npub1...')
  return { host, port, publicUrl, allowedOwners, dataFolder: resolve(flags.data ?? defaultDataFolder()) }
}

async function serve(options: ReturnType<typeof readFlags>): Promise<number> {
  // Listening from the start, and to the end: a second signal must not cut the clean stop short.
  const stopping = new AbortController()
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => stopping.abort())
  // Node would print that its SQLite is experimental, which an operator can do nothing about.
  process.removeAllListeners('warning')

  const { startRelay } = await import('../relay/index')
  speedUpSignatures()
  const relay = await startRelay({ ...options, workerScript: join(__dirname, 'signature-worker.cjs') }).catch(
    (error: NodeJS.ErrnoException) => {
      const advice = LISTEN_ADVICE[error.code ?? ''] ?? `Its data is in ${options.dataFolder}.`
      throw new SetupError(`The relay could not start (${messageOf(error)}). ${advice}`)
    },
  )
  console.log(`Listening on ${relay.url}${options.publicUrl ? ` as ${options.publicUrl}` : ''}`)
  console.error(`Data is in ${options.dataFolder}`)
  if (!stopping.signal.aborted) await once(stopping.signal, 'abort')
  await relay.close()
  return 0
}

export const runRelay = (flags: RelayFlags): Promise<number> =>
  exitCodeOf(() => {
    const options = readFlags(flags)
    // Node 22 has node:sqlite, but not all that the store uses of it until 22.16.
    const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)
    if (isBuiltin('node:sqlite') && (major >= 24 || (major === 22 && minor >= 16))) return serve(options)
    if (process.versions.electron) throw new SetupError('This Electron is too old for the relay. Use 41 or newer.')
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
    return handOver(ensureElectron(join(__dirname, '../..')), process.argv.slice(1), { env })
  })
