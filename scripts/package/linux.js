// @ts-check
// electron-builder's own tar.gz and deb targets download their tools; tar and dpkg-deb are already there.
import { execFileSync } from 'node:child_process'
import { chmodSync, cpSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { manifest, ROOT } from '../project.js'

const NAME = 'countersign-console'
const DEPENDS = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libnotify4', 'libsecret-1-0']

/** @type {(command: string, ...args: string[]) => string} */
const run = (command, ...args) => execFileSync(command, args, { encoding: 'utf8' }).trim()

/** @type {(appFolder: string, out: string, isQuick: boolean) => string} */
function makeTarball(appFolder, out, isQuick) {
  const name = `countersign-${manifest().version}-linux-${process.arch}`
  const file = join(out, `${name}.tar.gz`)
  // The S keeps the targets of symbolic links as they are.
  const layout = ['--owner=0', '--group=0', `--transform=s,^\\.,${name},S`]
  run('tar', '-c', '-f', file, '-I', isQuick ? 'gzip -1' : 'gzip', ...layout, '-C', appFolder, '.')
  return file
}

/** @type {(appFolder: string, out: string, isQuick: boolean) => string} */
function makeDeb(appFolder, out, isQuick) {
  const { version, description } = manifest()
  const architecture = run('dpkg', '--print-architecture')
  const tree = join(out, 'deb')
  /** @param {string} path */
  const place = (path) => {
    mkdirSync(dirname(join(tree, path)), { recursive: true })
    return join(tree, path)
  }
  rmSync(tree, { recursive: true, force: true })
  renameSync(appFolder, place(`opt/${NAME}`))
  // Where user namespaces are withheld, as on Ubuntu 24.04, this helper is Chromium's only sandbox.
  chmodSync(place(`opt/${NAME}/chrome-sandbox`), 0o4755)
  symlinkSync(`/opt/${NAME}/${NAME}`, place(`usr/bin/${NAME}`))
  cpSync(join(ROOT, `resources/${NAME}.desktop`), place(`usr/share/applications/${NAME}.desktop`))
  cpSync(join(ROOT, 'resources/icon.png'), place(`usr/share/icons/hicolor/512x512/apps/${NAME}.png`))
  cpSync(join(ROOT, 'resources/icon.svg'), place(`usr/share/icons/hicolor/scalable/apps/${NAME}.svg`))
  cpSync(join(ROOT, 'LICENSE'), place(`usr/share/doc/${NAME}/copyright`))
  const control = {
    Package: NAME,
    // Debian sorts a tilde before the release, as semver does a hyphen.
    Version: version.replace('-', '~'),
    Architecture: architecture,
    Maintainer: 'Countersign contributors',
    'Installed-Size': parseInt(run('du', '-sk', tree)),
    Depends: DEPENDS.join(', '),
    Recommends: 'gnome-keyring | kwalletmanager | keepassxc',
    Section: 'devel',
    Priority: 'optional',
    Description: description,
  }
  const lines = Object.entries(control).map(([field, value]) => `${field}: ${value}\n`)
  writeFileSync(place('DEBIAN/control'), lines.join(''))
  // The builder's umask must not decide who can run the installed files.
  run('chmod', '-R', 'a+rX,go-w', tree)

  const file = join(out, `${NAME}_${control.Version}_${architecture}.deb`)
  run('dpkg-deb', '--root-owner-group', isQuick ? '-Znone' : '-Zxz', '--build', tree, file)
  rmSync(tree, { recursive: true })
  return file
}

/**
 * Turns electron-builder's folder into both archives, and uses it up.
 * @type {(appFolder: string, out: string, isQuick: boolean) => string[]}
 */
export function makeLinuxArchives(appFolder, out, isQuick) {
  for (const name of [`${NAME}.desktop`, 'icon.png']) cpSync(join(ROOT, 'resources', name), join(appFolder, name))
  return [makeTarball(appFolder, out, isQuick), makeDeb(appFolder, out, isQuick)]
}
