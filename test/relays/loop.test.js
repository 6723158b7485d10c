import { expect, test } from 'vitest'
import { createAgent } from '../../agent/index'
import { newFolder } from '../cli/command'
import { eventually, openConsole } from '../support/engine'
import { newAgent, newOwner } from '../support/people'
import { ORDINARY_RELAYS } from './habits'

test.each(ORDINARY_RELAYS)('an agent proposes, the owner decides, and the agent runs it, on %s', async (_, start) => {
  const relay = await start()
  const owner = newOwner()
  const { secretKey, authTag } = newAgent(owner)
  const newComputer = () => createAgent({ relay: relay.url, secretKey, authTag, stateDir: newFolder() })
  const sdk = newComputer()

  const created = await sdk.proposeCreate({ displayName: 'Ada', systemPrompt: 'Tend the orchard.' })
  const verdict = sdk.waitForVerdict(created)
  const opened = await openConsole(owner, relay)
  await opened.settles({ id: created.eventId })
  expect(opened.latest.sync.relays).toMatchObject([{ phase: 'live', problem: null, isOpenToAll: true }])

  const updated = await sdk.proposeUpdate({ agentName: 'Ada', model: 'large' })
  await opened.settles({ id: created.eventId }, { id: updated.eventId })
  await opened.decide({ id: created.eventId }, 'accepted')
  await opened.decide({ id: updated.eventId }, 'declined', { reason: 'Too costly.' })
  await opened.skipAhead()
  expect((await verdict).resolution.status).toBe('accepted')
  expect((await sdk.waitForVerdict(updated)).resolution).toMatchObject({ status: 'declined', reason: 'Too costly.' })

  // A relay may answer a repeated question from its cache, for a second.
  await eventually(() => newComputer().configuration()).toEqual({
    displayName: 'Ada',
    systemPrompt: 'Tend the orchard.',
  })
  expect(relay.events.filter(({ kind }) => kind === 44301)).toHaveLength(2)
})
