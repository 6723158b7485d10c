import { bech32 } from '@scure/base'
import fc from 'fast-check'
import { encrypt } from 'nostr-tools/nip49'
import { expect, test } from 'vitest'
import { keyJobs } from '../../electron/main/identity/key-jobs'
import { newOwner } from '../support/people.js'

const owner = newOwner()
const backup = encrypt(owner.secretKey, 'Ångström', 4)

function withByte(index, value) {
  const bytes = bech32.fromWords(bech32.decode(backup, false).words).with(index, value)
  return bech32.encode('ncryptsec', bech32.toWords(bytes), false)
}

test('a backup from another program opens, however it was wrapped and its passphrase composed', () => {
  const read = keyJobs.read(` ${backup.slice(0, 70).toUpperCase()}\r\n${backup.slice(70)}\r\n`)
  expect(read).toEqual({ ok: true, value: backup })
  expect(keyJobs.decrypt(backup, 'Ångström'.normalize('NFD')).value.pubkey).toBe(owner.pubkey)
})

test('a backup that cannot be opened says why, before any slow work', () => {
  expect(keyJobs.decrypt(backup, 'Angstrom').error).toContain('passphrase')
  expect(keyJobs.read(backup.slice(0, -3)).error).toContain('cut short')
  expect(keyJobs.read(withByte(0, 3)).error).toContain('format')
  expect(keyJobs.decrypt(withByte(1, 22), 'Ångström').error).toContain('needs 4 GiB')
})

test('no pasted text throws, and no message repeats it', () => {
  const prefix = fc.constantFrom('', 'nsec1', 'ncryptsec1', 'npub1')
  const property = fc.property(prefix, fc.stringMatching(/^[a-z0-9]{20,60}$/), (start, rest) => {
    expect(keyJobs.read(start + rest).error).not.toContain(rest)
  })
  fc.assert(property, { seed: 49 })
})
