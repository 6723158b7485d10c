// The fixture is a profile that Countersign 0.1.0 made, with a throwaway key, on its built-in relay.
import { readFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { OwnerKey } from '../../electron/main/identity/owner-key'
import { keyJobs } from '../../electron/main/identity/key-jobs'
import { relayCard, relayFolder } from '../../electron/main/built-in-relay/control'
import { Preferences } from '../../electron/main/session/preferences'
import { startRelay } from '../../relay/index'
import { sealNote } from '../../shared/protocol/control/notes'
import { dial, idsOf, mailOf, signedIn } from '../relay/client.js'
import { PASSPHRASE } from './helpers.js'
import { oldProfile } from './old-profile.js'

test('the settings, the key and the record of the running relay open whole', () => {
  const { folder, owner } = oldProfile()
  const preferences = new Preferences(folder)
  expect(preferences.load(expect.unreachable).ok).toBe(true)
  expect({ version: 1, ...preferences.values }).toEqual(JSON.parse(readFileSync(`${folder}/settings.json`)))

  const ownerKey = new OwnerKey(folder)
  expect(ownerKey.load().ok).toBe(true)
  expect(ownerKey.owner).toEqual({ pubkey: owner.pubkey, storage: 'passphrase', needsBackup: false })
  const { ncryptsec } = JSON.parse(readFileSync(`${folder}/identity.json`))
  expect(keyJobs.decrypt(ncryptsec, PASSPHRASE).value.pubkey).toBe(owner.pubkey)
  expect(relayCard(folder).read().value).toMatchObject({ appVersion: '0.1.0' })
})

test("the relay's folder opens whole, and takes what is new", async () => {
  const { folder, owner, agent, ids } = oldProfile()
  const settings = { allowedOwners: [owner.pubkey], limits: { bytesPerKey: 1e6 } }
  const { url, close } = await startRelay({ host: '127.0.0.1', port: 0, dataFolder: relayFolder(folder), ...settings })
  onTestFinished(close)

  const asOwner = await signedIn(url, owner)
  const { events } = await asOwner.request(mailOf(owner))
  expect(idsOf(events).sort()).toEqual([ids.answered, ids.answer, ids.pending].sort())
  expect(await asOwner.count({ kinds: [0, 5], authors: [agent.pubkey] })).toBe(2)
  // The agent has not signed in since, so this shows that the relay remembers its owner.
  const pending = events.find(({ id }) => id === ids.pending)
  expect(await asOwner.publish(agent.ownChange({ agentName: 'Ada', model: 'small' }))).toEqual([true, ''])

  const asAgent = await signedIn(url, agent)
  for (const event of [agent.withdraw(pending), agent.create('Di')])
    expect(await asAgent.publish(event)).toEqual([true, ''])
  await asOwner.publish(sealNote({ fact: 'revoked', agent: agent.pubkey, order: 1 }, owner))
  expect((await (await dial(url)).signIn(agent))[1]).toContain('revoked')
})
