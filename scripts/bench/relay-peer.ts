import { existsSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { cacheFolder } from '../../cli/runtime/electron.js'
import { succeeds } from '../../cli/runtime/programs.js'
import { helperScript, HOST_NODE, run, startServer, type RelayProcess } from './processes'

const VERSION = '0.0.40'
const PACKAGES = ['core', 'common', 'validator', 'event-repository-sqlite']

/** Its SQLite addon may take minutes to compile, so it is installed on demand, outside the project. */
async function installPeer(): Promise<string> {
  const [abi = '', program = ''] = JSON.parse(
    await run(HOST_NODE, ['-p', 'JSON.stringify([process.versions.modules, process.execPath])']),
  ) as string[]
  const folder = join(cacheFolder(), `bench-relay-${VERSION}-abi${abi}`)
  if (existsSync(join(folder, 'node_modules/.package-lock.json'))) return folder
  console.error(`  Installing @nostr-relay into ${folder}. This happens once.`)
  mkdirSync(folder, { recursive: true })
  // Node's own headers, where it came with them, spare a download.
  const home = dirname(dirname(program))
  const env = { ...process.env, ...(existsSync(join(home, 'include/node')) && { npm_config_nodedir: home }) }
  const args = [
    'install',
    '--prefix',
    '.',
    '--loglevel=error',
    ...PACKAGES.map((name) => `@nostr-relay/${name}@${VERSION}`),
  ]
  if (!succeeds('npm', args, { cwd: folder, env })) throw new Error('@nostr-relay could not be installed.')
  return folder
}

/** Starts @nostr-relay on the Node that its addon was built for. */
export async function startPeerRelay(dataFolder: string): Promise<RelayProcess> {
  const args = [helperScript('relay-peer-process'), await installPeer(), join(dataFolder, 'peer.sqlite')]
  return startServer(HOST_NODE, args, 'inherit')
}
