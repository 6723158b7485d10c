import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Drafts } from '../../electron/engine/store/drafts'
import { TestConsole } from '../support/engine'
import { ago, newWorld } from './world'

async function closedWith(makeDrafts) {
  const world = await newWorld()
  const drafts = makeDrafts(world.fern)
  world.relay.seed(drafts)
  const opened = Object.assign(new TestConsole(world.owner, [world.relay.url]), { build: 'one' })
  onTestFinished(() => opened.dispose())
  await opened.open()
  await opened.settles(drafts)
  const { queue } = opened.latest
  await opened.close()
  return { ...world, opened, drafts, queue }
}

/** Opens as far as a launch gets before its window is drawn, and says how many drafts that decrypted. */
async function draftsReadAtLaunch(opened) {
  const reads = vi.spyOn(Drafts.prototype, 'openDraft')
  await opened.launch()
  const count = reads.mock.calls.length
  reads.mockRestore()
  return count
}

test('a launch shows the rows of the last close without reading a draft, and they can be decided', async () => {
  const { fern, relay, opened, drafts, queue } = await closedWith((fern) => [
    fern.create('Walnut'),
    fern.create('Hazel'),
  ])
  const disk = Buffer.concat(readdirSync(opened.folder).map((name) => readFileSync(join(opened.folder, name))))
  expect(disk.includes('Walnut')).toBe(false)
  const late = fern.create('Late')
  relay.seed(late)

  expect(await draftsReadAtLaunch(opened)).toBe(0)
  expect(opened.latest.queue).toEqual(queue)
  expect((await opened.decide(drafts[0], 'declined')).ok).toBe(true)
  expect(opened.pendingIds()).toEqual([drafts[1].id])
  await opened.call('setRelays', { urls: opened.urls })
  await opened.settles(drafts[1], late)
})

test('another build works the rows out for itself', async () => {
  const { opened, queue } = await closedWith((fern) => [fern.create('Walnut')])
  opened.build = 'two'
  expect(await draftsReadAtLaunch(opened)).toBe(1)
  expect(opened.latest.queue).toEqual(queue)
})

test('a draft that expired while the console was closed is never shown', async () => {
  const extraTags = [['expiration', String(ago(-100))]]
  const { opened, drafts } = await closedWith((fern) => [fern.create('Lasting'), fern.create('Brief', { extraTags })])
  await opened.skipAhead(101)
  await opened.launch()
  expect(opened.pendingIds()).toEqual([drafts[0].id])
})

test('after a crash, the rows of an earlier close do not come back', async () => {
  const { owner, opened, drafts } = await closedWith((fern) => [fern.create('Walnut'), fern.create('Hazel')])
  await opened.launch()
  await opened.decide(drafts[0], 'declined')
  const crashed = Object.assign(new TestConsole(owner, []), { build: 'one' })
  onTestFinished(() => crashed.dispose())
  cpSync(opened.folder, crashed.folder, { recursive: true })
  await crashed.launch()
  expect(crashed.pendingIds()).toEqual([drafts[1].id])
})
