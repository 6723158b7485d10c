import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { signEvent } from '../../shared/protocol/events/signatures'
import { nowSeconds } from '../../shared/protocol/base/time'
import { newOwner } from '../support/people'
import { ADA, model, scene } from './scene'

const deletionOf = (owner, ...ids) => signEvent({ kind: 5, tags: ids.map((id) => ['e', id]) }, owner)

test('the configuration is what the owner accepted for this agent, with their edits, in their order', async () => {
  const { sdk, decide } = await scene()
  const propose = (fields) => sdk.proposeUpdate({ agentName: 'Ada', ...fields })
  const now = nowSeconds()
  await decide(await sdk.proposeCreate(ADA), 'accepted', { at: now - 50 })
  const [first, second] = [await propose({ model: 'huge', runtime: 'local' }), await propose({ model: 'small' })]
  await decide(second, 'accepted', { at: now - 40 })
  await decide(first, 'accepted', { at: now - 30, applied: model('large') })
  await decide(await propose({ respondTo: 'anyone' }), 'declined')
  await decide(await propose({ provider: 'other' }), 'accepted', { agentPubkey: newOwner().pubkey })
  await propose({ systemPrompt: 'Not yet approved.' })
  expect(await sdk.configuration()).toEqual({ ...ADA, model: 'large' })
  expect(await sdk.configuration({ fields: ['model', 'runtime'] })).toEqual({ model: 'large' })
})

test('a watcher sees each change once, across a restart of the relay, and ends on abort', async () => {
  const { sdk, relay, agent, decide } = await scene()
  const stop = new AbortController()
  const watcher = sdk.watchConfiguration(stop)
  expect((await watcher.next()).value).toEqual({})
  await decide(await sdk.proposeUpdate(model('huge')), 'declined')
  await decide(await sdk.proposeCreate(ADA), 'accepted')
  expect((await watcher.next()).value).toEqual(ADA)

  await relay.stop()
  const draft = agent.draft(model('large'))
  relay.seed(draft, agent.answer(draft, 'accepted'))
  await relay.start()
  expect((await watcher.next()).value).toEqual({ ...ADA, model: 'large' })
  const last = watcher.next()
  stop.abort()
  expect((await last).done).toBe(true)
})

test('a watcher that the relay will never let in fails instead of hanging', async () => {
  const { sdk } = await scene({ allowedOwners: [newOwner().pubkey] })
  await expect(sdk.watchConfiguration().next()).rejects.toMatchObject({ code: 'auth_error' })
})

test('deleting an acceptance from the relay does not roll the configuration back, even past a torn journal line', async () => {
  const { sdk, relay, owner, restart, decide, stateDir } = await scene()
  await decide(await sdk.proposeUpdate(model('small')), 'accepted', { at: nowSeconds() - 10 })
  appendFileSync(join(stateDir, `${sdk.pubkey}.v1.jsonl`), '\n{"id":"torn')
  const draft = await sdk.proposeUpdate(model('large'))
  const answer = await decide(draft, 'accepted')
  await sdk.configuration()
  await relay.publish(owner, deletionOf(owner, draft.eventId, answer.id))
  expect(await restart().configuration()).toEqual({ model: 'large' })
})

test('without a journal, an accepted draft that is gone is an error until its fields are accepted again', async () => {
  const { sdk, relay, owner, restart, decide } = await scene()
  await decide(await sdk.proposeUpdate(model('small')), 'accepted', { at: nowSeconds() - 20 })
  const gone = await sdk.proposeUpdate(model('large'))
  await decide(gone, 'accepted', { at: nowSeconds() - 10 })
  await relay.publish(owner, deletionOf(owner, gone.eventId))
  const read = () => restart({ stateDir: false }).configuration({ fields: ['model'] })
  await expect(read()).rejects.toMatchObject({
    code: 'incomplete_history',
    message: expect.stringContaining(gone.eventId),
  })
  await decide(await sdk.proposeUpdate(model('huge')), 'accepted')
  expect(await read()).toEqual({ model: 'huge' })
})

test('a journal that cannot be written is reported, and stops nothing', async () => {
  const { restart, decide, warnings, stateDir } = await scene()
  writeFileSync(join(stateDir, 'file'), '')
  const sdk = restart({ stateDir: join(stateDir, 'file', 'below') })
  await decide(await sdk.proposeCreate(ADA), 'accepted')
  expect(await sdk.configuration()).toEqual(ADA)
  expect(warnings[0]).toContain('COUNTERSIGN_STATE_DIR')
})
