import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { bech32m, hex } from '@scure/base'
import { decrypt } from 'nostr-tools/nip44'
import { expect, test } from 'vitest'
import { ROOT } from '../../scripts/project.js'
import { parseInvite } from '../../shared/protocol/control/invite'
import { parseNote, sealNote } from '../../shared/protocol/control/notes'
import { parseReport } from '../../shared/protocol/control/report'
import {
  parseDraftPayload,
  parseResolutionPayload,
  wireDraft,
  wireResolution,
} from '../../shared/protocol/drafts/payloads'
import { sha256Hex } from '../../shared/protocol/events/signatures'
import { acceptanceOf, passedOnId } from '../../shared/protocol/settings/acceptance'
import { foldSettings, knownValues, settingsDigest } from '../../shared/protocol/settings/fold'
import { newAgent, newOwner } from '../support/people'

const page = readFileSync(join(ROOT, 'docs/protocol.md'), 'utf8').replace(
  /"(\w\w)…"/g,
  (_, pair) => `"${pair.repeat(32)}"`,
)
const examples = Object.fromEntries(
  [...page.matchAll(/```json (\w+)\n(.*?)```/gs)].map(([, name, json]) => [name, JSON.parse(json)]),
)
const owner = newOwner()
const agent = newAgent(owner)

test('each example is read with nothing lost', () => {
  const { draft, acceptance, decline, change, copy, report, revocation, note, settings, invite, ...untested } = examples
  expect(wireDraft(parseDraftPayload(draft).value)).toEqual(draft)
  for (const each of [acceptance, decline, change, copy])
    expect(wireResolution(parseResolutionPayload(each).value)).toEqual(each)
  expect({ version: 1, ...parseReport(report).value }).toEqual(report)
  for (const each of [revocation, note]) expect({ version: 1, ...parseNote(each).value }).toEqual(each)
  expect(untested).toEqual({})
})

test('the examples fold to the settings that the page gives, with the digest that it describes', () => {
  const acceptances = ['acceptance', 'change', 'copy'].map((name, i) =>
    acceptanceOf(name, [
      { id: name, created_at: 1_800_000_000 + i, payload: parseResolutionPayload(examples[name]).value },
    ]),
  )
  for (const order of [acceptances, acceptances.toReversed()]) {
    const settings = foldSettings('a'.repeat(64), order)
    expect(knownValues(settings)).toEqual(examples.settings)
    expect(settingsDigest(settings)).toBe(
      sha256Hex('[["file:AGENTS.md","acceptance"],["model","change"],["provider","copy"]]'),
    )
  }
  expect(passedOnId('draft')).toBe(sha256Hex('countersign:passed-on:draft'))
})

test('notes have the tags and the readers that the page gives', () => {
  const [revocation, note] = ['revocation', 'note'].map((name) =>
    sealNote({ ...examples[name], agent: agent.pubkey }, owner),
  )
  const ownKey = owner.keyWith(owner.pubkey)
  expect(revocation.tags).toEqual([
    ['d', `countersign:revoked:${agent.pubkey}`],
    ['p', agent.pubkey],
  ])
  expect(note.tags).toEqual([['d', `countersign:note:${sha256Hex(`${hex.encode(ownKey)}:added:${agent.pubkey}`)}`]])
  expect([agent.open(revocation).fact, JSON.parse(decrypt(note.content, ownKey)).fact]).toEqual(['revoked', 'added'])
})

test('an invite that is put together as the page says is read', () => {
  const json = new TextEncoder().encode(JSON.stringify(examples.invite))
  const bytes = Uint8Array.from([1, ...agent.secretKey, ...hex.decode(owner.pubkey + agent.authTag[3]), ...json])
  const { value } = parseInvite(bech32m.encode('csinvite', bech32m.toWords(bytes), false))
  expect(value).toEqual({ ...examples.invite, secretKey: agent.secretKey, authTag: agent.authTag })
})
