import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { npubOf } from '../../shared/protocol/events/keys'
import { signEvent } from '../../shared/protocol/events/signatures'
import { minutesAgo, newFleet, readyToDecide } from '../support/fleet.js'
import { newAgent } from '../support/people.js'

const clipboardOf = (app) => app.electron.evaluate(({ clipboard }) => clipboard.readText())

test('the lines that "Add agent" shows take a new owner from an empty inbox to a first draft', async () => {
  const fleet = await newFleet()
  const agent = newAgent(fleet.owner)
  const app = await fleet.open(0)
  await app.page.getByText('Add your first agent').waitFor()
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('empty-inbox')

  await app.button('Add agent').click()
  await app.field('Public key').fill(npubOf(agent.pubkey).slice(0, -1))
  await app.button('Attest').click()
  expect(await app.page.getByRole('alert').innerText()).toContain('cut short')
  await app.screenshot('add-agent')
  await app.field('Public key').fill(` nostr:${npubOf(agent.pubkey)} `)
  await app.field('Name (optional)').fill("Ada's $HOME")
  await app.page.keyboard.press('Enter')

  const lines = []
  for (const block of ['the environment lines', 'the first command']) {
    await app.button(`Copy ${block}`).click()
    await expect.poll(() => clipboardOf(app)).toMatch(lines.length === 0 ? /^export/ : /^countersign/)
    lines.push(await clipboardOf(app))
  }
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('agent-added')
  const script = ['countersign() { "$NODE" dist/cli/main.cjs "$@"; }', ...lines].join('\n')
  const env = { ...process.env, NODE: process.execPath, BUZZ_PRIVATE_KEY: Buffer.from(agent.secretKey).toString('hex') }
  await promisify(execFile)('sh', ['-c', script], { env })

  await app.settled(1)
  await app.button('Done').click()
  await app.decide("Ada's $HOME", 'Accept')
  await app.link('Agents').click()
  await app.page.getByRole('region', { name: 'Agent' }).getByText('You are a careful assistant.').first().waitFor()
})

test("the roster shows an agent's configuration, who can talk to it and its pending drafts", async () => {
  const fleet = await newFleet()
  const ada = fleet.managed('Ada')
  const [day, night] = [fleet.attested('Day desk'), fleet.attested('Night desk')]
  fleet.buzzRecord(30175, 'desk', { display_name: 'Desk', system_prompt: 'Answer customers.', model: 'small-1' })
  const instance = { persona_id: 'desk', parallelism: 1, respond_to: 'allowlist', respond_to_allowlist: [ada.pubkey] }
  fleet.buzzRecord(30177, day.pubkey, { name: 'Day desk', ...instance })
  fleet.buzzRecord(30177, night.pubkey, { name: 'Night desk', ...instance })
  fleet.relay.seed(night.draft({ agentName: 'Night desk', model: 'large-2' }, minutesAgo(3)))
  const app = await fleet.open(1)

  await app.page.keyboard.press('2')
  await app.field('Search agents').fill('night')
  const page = app.page.getByRole('region', { name: 'Agent' })
  await expect
    .poll(() => page.innerText())
    .toMatch(/^Night desk.*allowlist\.\s+Ada.*Shares its persona with\s+Day desk.*small-1.*Answer customers/s)
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('agents')
  await page
    .getByTitle(`Copy ${npubOf(night.pubkey)}`)
    .first()
    .click()
  await expect.poll(() => clipboardOf(app)).toBe(npubOf(night.pubkey))

  await page.getByRole('button', { name: 'Changes model' }).first().click()
  await readyToDecide(app, 'Night desk')
  expect(await app.review().innerText()).toMatch(/against your Buzz persona.*If you accept.*Day desk/s)
  await app.screenshot('buzz-review')
})

test('an event that fails a check is listed under Rejected with its cause', async () => {
  const fleet = await newFleet()
  const [{ agent, draft }] = fleet.newcomers('Ada')
  fleet.relay.seed(
    agent.create('Future', { version: 2 }),
    signEvent({ kind: 44300, tags: draft.tags, content: 'Ag'.padEnd(132, 'A') }, agent),
  )
  const app = await fleet.open(1)
  await app.link('Rejected').click()
  const list = app.page.getByRole('list', { name: 'Rejected events' })
  await list.getByText('version 2').waitFor()
  await list.getByText('cannot be decrypted').waitFor()
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('rejected')
})
