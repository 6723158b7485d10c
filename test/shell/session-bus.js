// A D-Bus session of its own, on which a test can lock, empty or remove a real keyring without troubling other tests.
import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { connect } from 'node:net'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { appEnvironment, scratchFolder, until } from '../support/app.js'

const PASSWORD = 'throwaway'
const UNLOCK_OPERATION = 1
const SECRETS = 'org.freedesktop.secrets'

/** It lists no services, so nothing starts by itself: with no prompter, every unlock prompt counts as dismissed. */
const configuration = (folder) => `<busconfig>
  <type>session</type>
  <listen>unix:dir=${folder}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`

export async function privateBus() {
  const folder = scratchFolder()
  mkdirSync(join(folder, 'keyrings'))
  writeFileSync(join(folder, 'bus.conf'), configuration(folder))
  const env = { XDG_DATA_HOME: folder, XDG_RUNTIME_DIR: folder, XDG_CONFIG_HOME: folder }

  function start(program, args) {
    const child = spawn(program, args, { env: appEnvironment(env), stdio: ['pipe', 'pipe', 'ignore'] })
    onTestFinished(() => void child.kill('SIGKILL'))
    return child
  }
  const [address] = await once(
    start('dbus-daemon', [`--config-file=${folder}/bus.conf`, '--print-address']).stdout,
    'data',
  )
  env.DBUS_SESSION_BUS_ADDRESS = String(address).trim()

  const options = { env: appEnvironment(env), encoding: 'utf8' }
  const send = (...args) => execFileSync('dbus-send', ['--print-reply', ...args], options)
  const isOwned = (name) =>
    send('--dest=org.freedesktop.DBus', '/', 'org.freedesktop.DBus.NameHasOwner', `string:${name}`).includes('true')
  const secretTool = (args, input) => spawnSync('secret-tool', args, { ...options, input }).stdout
  let keyring

  return {
    env,

    /** Starts the keyring, unlocked, with whatever it held before. */
    async startKeyring() {
      keyring = start('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'])
      keyring.stdin.end(PASSWORD)
      await until('the keyring', () => isOwned(SECRETS))
    },

    async stopKeyring() {
      keyring.kill('SIGKILL')
      await until('the keyring to end', () => !isOwned(SECRETS))
    },

    /** It keeps its name on the bus and answers nothing, like a prompt that nobody attends to. */
    freezeKeyring: () => keyring.kill('SIGSTOP'),

    lockKeyring() {
      const login = 'array:objpath:/org/freedesktop/secrets/collection/login'
      send(`--dest=${SECRETS}`, '/org/freedesktop/secrets', 'org.freedesktop.Secret.Service.Lock', login)
    },

    /** As PAM does at login: a zero byte for the credentials, then the length, the operation and the password. */
    async unlockKeyring() {
      const header = Buffer.alloc(13)
      header.writeUInt32BE(12 + PASSWORD.length, 1)
      header.writeUInt32BE(UNLOCK_OPERATION, 5)
      header.writeUInt32BE(PASSWORD.length, 9)
      const control = connect(join(folder, 'keyring/control'))
      control.write(Buffer.concat([header, Buffer.from(PASSWORD)]))
      await once(control, 'data')
      control.destroy()
    },

    emptyKeyring: () => secretTool(['clear', 'service', 'Countersign']),
    overwriteSecret: (account, text) =>
      secretTool(['store', '--label=changed', 'service', 'Countersign', 'account', account], text),
    secrets: () =>
      [...secretTool(['search', '--all', 'service', 'Countersign']).matchAll(/^secret = (.*)$/gm)].map(
        ([, text]) => text,
      ),
  }
}
