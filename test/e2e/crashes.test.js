import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { openInbox, scratchFolder, sleep, until } from '../support/app'
import { FaultyRelay, startFaultyRelay } from '../support/faulty-relay'
import { newAgent, newOwner } from '../support/people'

const MOMENTS = [
  ...fc.sample(fc.integer({ min: 0, max: 12 }), { seed: 9, numRuns: 4 }).map((ms) => ({ afterClickMs: ms })),
  ...fc.sample(fc.integer({ min: 0, max: 4900 }), { seed: 9, numRuns: 2 }).map((ms) => ({ afterSavedMs: ms })),
  ...fc.sample(fc.integer({ min: 4950, max: 5050 }), { seed: 9, numRuns: 2 }).map((ms) => ({ afterSavedMs: ms })),
  { whileSending: 'lost on the way' },
  { whileSending: 'stored, with no OK' },
]

test(
  'killed at any moment around a decision, the console loses nothing and answers once',
  { timeout: 400_000 },
  async () => {
    const owner = newOwner()
    const relay = await startFaultyRelay()
    const cases = MOMENTS.map((moment, index) => {
      const agent = newAgent(owner)
      const name = `Keeper ${'ABCDEFGHIJ'[index]}`
      return { ...moment, agent, name, draft: agent.create(name, { extraTags: [agent.authTag] }) }
    })
    relay.seed(cases.map(({ draft }) => draft))
    const app = await openInbox(owner, relay.url)
    await app.settled(cases.length)

    for (const { name, draft, afterClickMs, afterSavedMs, whileSending } of cases) {
      const before = await app.pendingCount()
      let isCaught = false
      relay.intercept = ([verb, event]) => {
        if (!whileSending || verb !== 'EVENT' || !event.tags.flat().includes(draft.id)) return false
        if (whileSending.startsWith('stored')) relay.seed(event)
        return (isCaught = true)
      }
      await app.openDraft(name)
      await app.field('Reason', app.review()).fill(`About ${name}`)
      const decline = app.button('Decline', app.review())
      await decline.hover()
      await app.page.mouse.down()
      const clicked = app.page.mouse.up().catch(() => {})
      if (afterClickMs === undefined) {
        await clicked
        await until('the decision to show as saved', async () => (await app.pendingCount()) < before)
      }
      if (whileSending) await until('the answer to leave', () => isCaught)
      else await sleep(afterClickMs ?? afterSavedMs)
      await app.kill()
      relay.intercept = () => false
      await app.launch()
      await until('the sync', async () => (await app.syncStatus()).includes('Up to date'))
    }

    // A click that the window had not yet confirmed may have left its draft pending. No other may be.
    const unanswered = () => cases.filter(({ draft }) => relay.answersTo(draft).length === 0)
    await until('the outbox to empty', async () => unanswered().length === (await app.pendingCount()))
    for (const { name, afterClickMs } of unanswered())
      expect([await app.row(name).count(), afterClickMs]).toEqual([1, expect.any(Number)])
    for (const { agent, name, draft } of cases.filter((each) => !unanswered().includes(each)))
      expect(relay.answersTo(draft).map((answer) => agent.open(answer).reason)).toEqual([`About ${name}`])
  },
)

test('a relay whose certificate the system trusts is read over TLS', async () => {
  const request = 'req -x509 -newkey rsa:2048 -nodes -keyout - -subj /CN=private -addext subjectAltName=IP:127.0.0.1'
  const pem = execFileSync('openssl', request.split(' '), { stdio: 'pipe' })
  const trusted = join(scratchFolder(), 'authorities.pem')
  writeFileSync(trusted, pem.subarray(pem.indexOf('-----BEGIN CERTIFICATE')))
  const relay = await new FaultyRelay().listen({ tls: { key: pem, cert: pem } })
  const owner = newOwner()
  relay.seed(newAgent(owner).create('Fern'))
  const app = await openInbox(owner, relay.url, { env: { SSL_CERT_FILE: trusted } })
  await app.settled(1)
  expect(await app.rows().allInnerTexts()).toEqual([expect.stringContaining('Fern')])
})
