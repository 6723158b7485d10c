import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { identityOf } from '../../shared/protocol/events/signatures'
import { signerOf } from '../../shared/protocol/events/signer'
import { scratchFolder } from '../support/desktop.js'
import { newAgent } from '../support/people.js'

const FIXTURE = join(import.meta.dirname, 'fixtures/profile-0.1.0')

/** A copy of a profile that 0.1.0 made. Its relay holds an answered draft, a pending one and a withdrawn one. */
export function oldProfile() {
  const folder = scratchFolder()
  cpSync(FIXTURE, folder, { recursive: true })
  const database = join(folder, 'relay/relay.sqlite')
  writeFileSync(database, gunzipSync(readFileSync(`${database}.gz`)))
  const { ownerKey, agentKey, ...ids } = JSON.parse(readFileSync(`${FIXTURE}.json`))
  const [ownerIdentity, identity] = [ownerKey, agentKey].map((hex) =>
    identityOf(Uint8Array.from(Buffer.from(hex, 'hex'))),
  )
  const owner = { ...ownerIdentity, ...signerOf(ownerIdentity) }
  return { folder, owner, agent: newAgent(owner, { identity }), ids }
}
