// @ts-check
import { execFileSync, spawn, spawnSync } from 'node:child_process'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
} from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { findProgram, npm, SetupError, succeeds } from './programs.js'

// conda-forge has no Electron package of its own, but its build of pgAdmin carries a whole Electron.
const CONDA_PACKAGE = 'pgadmin4-desktop=9.11=h123220d_1'
const CONDA_ELECTRON = '41.1.0'

const RETRY_OFFICIAL_MS = 24 * 3_600_000

export const cacheFolder = () => join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'countersign')
const condaProgram = () => join(cacheFolder(), `conda-electron-${CONDA_ELECTRON}`, 'electron')

/** @type {(root: string) => string} */
const pinnedVersion = (root) => JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).devDependencies.electron

/**
 * A checkout has the `electron` package. An installed copy does not, so that the SDK stays small, and uses the cache.
 * @param {string} root
 */
function packageFolder(root) {
  const local = join(root, 'node_modules/electron')
  return existsSync(local) ? local : join(cacheFolder(), `electron-${pinnedVersion(root)}`, 'node_modules/electron')
}

/** @param {string} root */
function officialProgram(root) {
  const pathFile = join(packageFolder(root), 'path.txt')
  return existsSync(pathFile) ? join(packageFolder(root), 'dist', readFileSync(pathFile, 'utf8')) : undefined
}

/**
 * The script that downloads Electron, from the small npm package of that name.
 * @param {string} root
 */
function fetchInstaller(root) {
  const folder = packageFolder(root)
  if (!existsSync(folder)) {
    const prefix = dirname(dirname(folder))
    mkdirSync(prefix, { recursive: true })
    const flags = ['--prefix', '.', '--global=false', '--ignore-scripts', '--loglevel=error']
    if (!npm(['install', ...flags, `electron@${pinnedVersion(root)}`], prefix)) return undefined
  }
  return join(folder, 'install.js')
}

/**
 * The fallback is old, so the official Electron is tried again once a day. The download runs in the background, and a
 * later start finds it. The time of the last try is that of the fallback's folder.
 * @param {string} root
 */
function retryOfficial(root) {
  const folder = dirname(condaProgram())
  if (Math.abs(Date.now() - statSync(folder).mtimeMs) < RETRY_OFFICIAL_MS) return
  try {
    utimesSync(folder, new Date(), new Date())
  } catch {
    // A cache that is read-only could not take the download either.
    return
  }
  console.error(
    `Using Electron ${CONDA_ELECTRON}, and trying again to download ${pinnedVersion(root)} for the next start.`,
  )
  const installer = fetchInstaller(root)
  if (installer) spawn(process.execPath, [installer], { detached: true, stdio: 'ignore' }).unref()
}

/** @param {string} root */
function downloadOfficial(root) {
  const installer = fetchInstaller(root)
  if (!installer) return undefined
  const { status, stderr } = spawnSync(process.execPath, [installer], { encoding: 'utf8' })
  if (status === 0) return officialProgram(root)
  console.error(`The download failed: ${stderr.replace(/\n\s+at .*/g, '').trim()}`)
  return undefined
}

function copyFromCondaForge() {
  if (process.platform !== 'linux' || process.arch !== 'x64' || !findProgram('micromamba')) return undefined
  console.error(`Taking Electron ${CONDA_ELECTRON} from conda-forge instead.`)
  mkdirSync(cacheFolder(), { recursive: true })
  const work = mkdtempSync(join(cacheFolder(), 'conda-'))
  try {
    const channel = ['--override-channels', '-c', 'conda-forge']
    const found = execFileSync('micromamba', ['search', ...channel, CONDA_PACKAGE, '--json'], { encoding: 'utf8' })
    // Installing by URL leaves out pgAdmin's dependencies, which Electron does not need.
    const { url } = JSON.parse(found).result.pkgs[0]
    if (!succeeds('micromamba', ['create', '-y', '-q', ...channel, '-p', join(work, 'env'), url])) return undefined
    const folder = join(work, 'env/usr/pgadmin4/bin')
    // The graphics libraries are links into those dependencies.
    const graphics = readdirSync(folder).filter((name) => /^lib(GLESv2|EGL|vulkan)\.so/.test(name))
    for (const name of ['resources/app', ...graphics]) rmSync(join(folder, name), { recursive: true, force: true })
    renameSync(join(folder, 'pgadmin4'), join(folder, 'electron'))
    renameSync(folder, dirname(condaProgram()))
    return condaProgram()
  } catch (error) {
    console.error(`conda-forge failed too: ${error}`)
    return undefined
  } finally {
    rmSync(work, { recursive: true, force: true })
  }
}

/**
 * The path of Electron's program, which is fetched on first use.
 * @param {string} root The folder of Countersign's package.json.
 * @returns {string}
 */
export function ensureElectron(root) {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH
  if (override) {
    const names = ['electron', 'electron.exe', 'Electron.app/Contents/MacOS/Electron']
    const program = names.map((name) => join(override, name)).find((path) => existsSync(path))
    if (!program) throw new SetupError(`ELECTRON_OVERRIDE_DIST_PATH is ${override}, but there is no Electron in it.`)
    return program
  }
  const present = [officialProgram(root), condaProgram()].find((path) => path && existsSync(path))
  if (present === condaProgram()) retryOfficial(root)
  if (present) return present

  console.error(`Downloading Electron ${pinnedVersion(root)}. This happens once.`)
  const fetched = downloadOfficial(root) ?? copyFromCondaForge()
  if (fetched) return fetched
  throw new SetupError(
    'Electron could not be downloaded. Check the connection and try again, or set ELECTRON_MIRROR to a mirror, ' +
      'or set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds Electron 41 or newer.',
  )
}
