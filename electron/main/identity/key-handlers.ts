import type { Handlers } from '../../../shared/api/calls'
import type { SessionCalls } from '../../../shared/api/session'
import { fail, ok } from '../../../shared/protocol/base/result'
import type { OwnerSession } from '../platform/owner-session'
import type { MainWindow } from '../platform/window'
import { pickKeyFile, saveBackup } from './backup-files'
import { Staging } from './staging'

type KeyCalls = Pick<SessionCalls, Extract<keyof SessionCalls, `${string}Key${string}`> | 'unlock' | 'saveBackup'>

export function keyHandlers(session: OwnerSession, window: MainWindow): Handlers<KeyCalls> {
  const { vault, engine, topics } = session

  async function agentNameOf(pubkey: string): Promise<string | null> {
    // Before the inbox opens, no agent is known.
    const roster = await engine.call('agents', {}).catch(() => [])
    const { rows = [], unverified = [] } = topics.get('queue') ?? {}
    const agent = [...roster, ...[...rows, ...unverified].map((row) => row.sender)].find((one) => one.pubkey === pubkey)
    return agent && pubkey !== vault.owner?.pubkey ? (agent.name ?? 'Unnamed agent') : null
  }
  const staging = new Staging(agentNameOf)

  return {
    stageNewKey: () => staging.generate(),
    stageKey: ({ text }) => staging.read(text),
    decryptStagedKey: ({ passphrase }) => staging.decrypt(passphrase),
    discardStagedKey: () => staging.discard(),

    async stageKeyFile() {
      const picked = window.current ? await pickKeyFile(window.current) : ok(null)
      if (!picked.ok) return picked
      return picked.value === null ? ok(null) : staging.read(picked.value)
    },

    async keepStagedKey({ pubkey, passphrase }) {
      const hadKey = vault.secretKey !== undefined
      const kept = await staging.lend(pubkey, ({ identity, isNew }) => vault.keep(identity, isNew, passphrase))
      if (!kept) return fail({ keychain: null, message: 'That key is no longer waiting. Go back and give it again.' })
      if (!kept.ok) return kept
      staging.discard()
      await session.open()
      // The page still holds what the earlier key decrypted.
      if (hadKey) window.current?.reload()
      return kept
    },

    async unlock({ passphrase }) {
      const unlocked = await vault.unlock(passphrase)
      if (unlocked.ok) await session.open()
      return unlocked
    },

    async saveBackup({ passphrase }) {
      const saved = window.current ? await saveBackup(window.current, vault, passphrase) : ok(null)
      session.refresh()
      return saved
    },
  }
}
