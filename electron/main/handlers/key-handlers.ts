import type { Handlers } from '../../../shared/api/calls'
import type { SessionCalls } from '../../../shared/api/session'
import { fail, ok } from '../../../shared/protocol/base/result'
import type { OwnerSession } from '../session/owner-session'
import type { MainWindow } from '../window/window'
import { pickFile, pickNewFile } from '../window/file-dialogs'
import { writeAtomically } from '../files/stored-file'
import { readTextFile } from '../files/text-file'
import { checkNewPassphrase } from '../identity/owner-key'
import { runKeyJob } from '../identity/key-thread'
import { Staging } from '../identity/staging'

const KEY_FILE_LIMIT_BYTES = 4096
const KEY_FILE_HINT = 'This is not a key backup, which is a text file of one line that starts with ncryptsec1.'

type KeyCalls = Pick<SessionCalls, Extract<keyof SessionCalls, `${string}Key${string}`> | 'unlock' | 'saveBackup'>

export function keyHandlers(session: OwnerSession, window: MainWindow): Handlers<KeyCalls> {
  const { ownerKey, engine, topics } = session

  async function agentNameOf(pubkey: string): Promise<string | null> {
    // Before the inbox opens, no agent is known.
    const roster = await engine.call('agents', {}).catch(() => [])
    const { rows = [], unverified = [] } = topics.get('queue') ?? {}
    const agent = [...roster, ...[...rows, ...unverified].map((row) => row.sender)].find((one) => one.pubkey === pubkey)
    return agent && pubkey !== ownerKey.owner?.pubkey ? (agent.name ?? 'Unnamed agent') : null
  }
  const staging = new Staging(agentNameOf)

  return {
    stageNewKey: () => staging.generate(),
    stageKey: ({ text }) => staging.read(text),
    decryptStagedKey: ({ passphrase }) => staging.decrypt(passphrase),
    discardStagedKey: () => staging.discard(),

    async stageKeyFile() {
      const path = await pickFile(window, { title: 'Open a key backup' })
      if (!path) return ok(null)
      const file = await readTextFile(path, KEY_FILE_LIMIT_BYTES)
      return file.ok ? staging.read(file.value.text) : fail(`${KEY_FILE_HINT} ${file.error}`)
    },

    async keepStagedKey({ pubkey, passphrase }) {
      const hadKey = ownerKey.secretKey !== undefined
      const kept = await staging.lend(pubkey, ({ identity, isNew }) => ownerKey.keep(identity, isNew, passphrase))
      if (!kept) return fail({ keychain: null, message: 'That key is no longer waiting. Go back and give it again.' })
      if (!kept.ok) return kept
      staging.discard()
      await session.open()
      void ownerKey.removeKeychainCopy(session.tell)
      // The page still holds what the earlier key decrypted.
      if (hadKey) window.current?.reload()
      return kept
    },

    async unlock({ passphrase }) {
      const unlocked = await ownerKey.unlock(passphrase)
      if (!unlocked.ok) return unlocked
      await session.open()
      void ownerKey.removeKeychainCopy(session.tell)
      return unlocked
    },

    async changeKeyStorage({ passphrase }) {
      const changed = await ownerKey.changeStorage(passphrase)
      session.refresh()
      await ownerKey.removeKeychainCopy(session.tell)
      return changed
    },

    async saveBackup({ passphrase }) {
      const { secretKey, owner } = ownerKey
      if (!secretKey || !owner) return fail('The key is not open.')
      const checked = checkNewPassphrase(passphrase)
      if (!checked.ok) return checked
      const [ncryptsec, path] = await Promise.all([
        runKeyJob('encrypt', secretKey, passphrase),
        pickNewFile(window, `countersign-key-${owner.pubkey.slice(0, 8)}.txt`, { title: 'Save an encrypted backup' }),
      ])
      if (!path) return ok(null)
      const written = writeAtomically(path, `${ncryptsec}\n`)
      if (!written.ok) return written
      // Should this fail, the owner is merely asked for a backup again.
      if (ownerKey.owner?.pubkey === owner.pubkey) ownerKey.markBackedUp()
      session.refresh()
      return ok(path)
    },
  }
}
