// Which folders may import which. docs/architecture.md draws the same lines.

/** Each may import only those before it. */
const SHARED = ['protocol', 'review', 'node', 'api']
const ENGINE = ['store', 'ingest', 'model', 'outbox', 'chat', 'views']

/** The other top-level folders that each may import. */
const TOP = {
  shared: [],
  renderer: ['shared', 'resources'],
  electron: ['shared', 'relay'],
  relay: ['shared'],
  agent: ['shared'],
  cli: ['shared', 'agent', 'relay'],
}

const forbid = (name, from, to) => ({ name, severity: 'error', from, to })
const anyOf = (names) => `(${names.join('|')})`

const packages = (...names) => ({ path: `^${anyOf(names)}$|node_modules/${anyOf(names)}/` })
const NODE = { dependencyTypes: ['core'] }
const OWN = `^${anyOf([...Object.keys(TOP), 'scripts', 'test'])}/`

const layers = (parent, names) =>
  names.map((name, index) =>
    forbid(
      `${name}-imports-only-earlier-layers`,
      { path: `^${parent}/${name}/` },
      { path: `^${parent}/`, pathNot: `^${parent}/${anyOf(names.slice(0, index + 1))}/` },
    ),
  )

export default {
  forbidden: [
    { ...forbid('no-circles-between-folders', {}, { circular: true }), scope: 'folder' },
    ...Object.entries(TOP).map(([folder, allowed]) =>
      forbid(
        `${folder}-stays-in-bounds`,
        { path: `^${folder}/` },
        { path: OWN, pathNot: `^${anyOf([folder, ...allowed])}/` },
      ),
    ),
    ...layers('shared', SHARED),
    ...layers('electron/engine', ENGINE),
    forbid('engine-knows-no-main', { path: '^electron/engine/' }, { path: '^(electron/main|relay)/' }),
    forbid(
      'main-knows-only-the-contract',
      { path: '^electron/main/' },
      { path: '^electron/engine/', pathNot: '/contract\\.ts$' },
    ),

    forbid('keychain-has-one-module', { pathNot: '^electron/main/identity/keychain\\.ts$' }, packages('keytar')),
    forbid('electron-only-in-main', { pathNot: '^electron/main/' }, packages('electron')),
    forbid(
      'window-libraries',
      { pathNot: '^renderer/' },
      packages('react', 'react-dom', 'react-aria-components', 'zustand'),
    ),
    forbid('no-sockets-in-the-window', { path: '^renderer/' }, packages('ws')),
    forbid('no-node-in-pure-code', { path: '^(renderer|shared/(review|api|protocol/commands))/' }, NODE),
    // Node's hashing and randomness are several times quicker than any in JavaScript, and touch nothing outside.
    forbid('only-crypto-in-the-protocol', { path: '^shared/protocol/' }, { ...NODE, pathNot: '^(node:)?crypto$' }),
    forbid(
      'sql-only-in-the-store',
      { path: '^electron/', pathNot: '^electron/engine/store/' },
      { path: '^(node:)?sqlite$' },
    ),
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: { path: 'node_modules' } },
}
