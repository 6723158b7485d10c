import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { sealNote } from '../../shared/protocol/control/notes'
import { sealReport } from '../../shared/protocol/control/report'
import { npubOf } from '../../shared/protocol/events/keys'
import { countersign, newFolder, variablesOf } from '../cli/command.js'
import {
  agentPage,
  agentRows,
  clipboardOf,
  look,
  openAgent,
  pickFromMenu,
  pickOption,
  showTab,
  stateOf,
  textbox,
  typeDay,
  versionRows,
} from '../history/screens.js'
import { minutesAgo, newFleet, readyToDecide } from '../support/fleet.js'
import { newAgent } from '../support/people.js'

const daysAgo = (days) => minutesAgo(days * 24 * 60)
const idOf = (change) => change.tags.find(([name]) => name === 'e')[1]
const RULES = Array.from({ length: 12 }, (_, i) => `Rule ${i + 1}: keep the release notes in order.`)
const prompt = (tests, ...afterwards) =>
  [
    '# Releasing',
    'You prepare releases for the payments service.',
    tests,
    'Never push to the main branch.',
    ...RULES,
    '# Afterwards',
    'Post the changelog in #releases.',
    ...afterwards,
  ].join('\n')
const UNIT = 'Run the unit tests before tagging, and stop and ask if one fails.'
const FULL = 'Run the full suite of tests before tagging, and stop if one fails.'

/** Agents in every state. Release helper has six versions, and has read the fifth. Coder has files. */
async function team() {
  const fleet = await newFleet()
  const [helper, coder, lead, night] = [
    fleet.attested('Release helper'),
    ...['Coder', 'Lead', 'Night desk'].map((name) => fleet.managed(name)),
  ]
  const update = (fields) => ({ agentName: 'Release helper', ...fields })
  function accepted(agent, request, options, answer) {
    const draft = agent.draft(request, options)
    fleet.relay.seed(draft, agent.answer(draft, 'accepted', answer))
    return draft
  }
  const first = accepted(helper, { displayName: 'Release helper', systemPrompt: prompt(UNIT) }, daysAgo(60))
  accepted(helper, update({ respondTo: 'owner-only', model: 'small-1' }), daysAgo(50))
  accepted(lead, update({ systemPrompt: prompt('Tag at once.') }), daysAgo(24), { agentPubkey: helper.pubkey })
  const frozen = helper.ownChange(update({ systemPrompt: prompt(UNIT, 'Tag nothing during the freeze.') }), {
    ...daysAgo(15),
    reason: 'Freeze starts on the 20th',
  })
  fleet.relay.seed(
    helper.ownChange(update({ systemPrompt: prompt(UNIT) }), {
      ...daysAgo(23),
      origin: { kind: 'restore', version: first.id },
    }),
    frozen,
  )
  const systemPrompt = prompt(FULL, 'Tag nothing during the freeze.', 'Wait ten minutes for objections before tagging.')
  accepted(
    helper,
    update({ systemPrompt, model: 'huge-9' }),
    { ...minutesAgo(12), why: 'Two releases broke last week' },
    { applied: update({ systemPrompt, model: 'large-2' }), reason: 'Accepted with edits' },
  )

  const files = [
    ['AGENTS.md', 'Test first.\r\n'],
    ['AGENTS.md', 'Test first.\r\nPush freely.\r\n'],
    ['skills/review.md', 'Read the diff.\n'],
  ]
  for (const [i, [path, content]] of files.entries())
    accepted(coder, { path, content }, minutesAgo(90 - i), { applied: { path, content } })
  const report = (agent, facts) =>
    sealReport({ digest: '0'.repeat(64), last: null, verdicts: [], skipped: [], ...facts }, agent, {
      owner: fleet.owner.pubkey,
      key: agent.key,
      authTag: agent.authTag,
      ...minutesAgo(3),
    })
  fleet.relay.seed(
    report(helper, { last: { id: idOf(frozen), order: frozen.created_at * 1000 } }),
    report(coder, { skipped: [{ path: 'memory.db', bytes: 81_920, cause: 'binary' }] }),
    sealNote({ fact: 'revoked', agent: night.pubkey, order: 1 }, fleet.owner),
  )
  await countersign(['agents', 'config'], variablesOf(lead, fleet.relay.url))
  return { fleet, coder, app: await fleet.open(0) }
}

test('an agent’s page shows its state, versions and blame, at every size', async () => {
  const { app } = await team()
  const page = agentPage(app)
  await app.resize(1360, 820)
  await openAgent(app, 'Release helper')
  await expect.poll(() => stateOf(app)).toBe('Behind, on version 5')
  await look(app, 'agent-settings')

  await showTab(app, 'Versions')
  await expect
    .poll(async () => (await versionRows(app).allInnerTexts()).map((text) => text.replace(/\s+/g, ' ')))
    .toEqual(
      [
        /^6 Prompt, model its draft, with your edits · it said “Two releases broke last week” \+\d+ −\d+ 1\d min ago$/,
        /^5 Prompt your own change · “Freeze starts on the 20th” \+5 −0/,
        /^4 Prompt you restored version 1/,
        /^3 Prompt asked for by Lead/,
        /^2 Access, model its draft/,
        /^1 Prompt, name its draft/,
      ].map((pattern) => expect.stringMatching(pattern)),
    )
  await versionRows(app).nth(1).click()
  await page.locator('del', { hasText: 'Wait ten minutes' }).waitFor()
  await look(app, 'agent-versions')
  await pickFromMenu(app, 'More version actions', 'Compare other versions with this one')
  await typeDay(app, 'As it was on', daysAgo(55).at)
  await page.getByRole('heading', { name: 'Version 1' }).waitFor()
  await page.locator('del', { hasText: 'during the freeze' }).waitFor()

  await versionRows(app).first().click()
  await showTab(app, 'Blame')
  await page.getByText('Two releases broke').first().waitFor()
  await look(app, 'agent-blame')
  await app.button('Version 5').click()
  await page.getByRole('heading', { name: 'Version 5' }).waitFor()

  await app.resize(900, 600)
  await look(app, 'agent-small')
  await app.resize(900, 600, 2)
  await app.button('Restore').scrollIntoViewIfNeeded()
  await look(app, 'agent-zoomed')
  await app.resize(900, 600)
  await pickOption(app, 'State', 'In sync')
  await expect.poll(() => agentRows(app).allInnerTexts()).toEqual([expect.stringMatching(/^Lead.*seen now/s)])
  await pickOption(app, 'State', 'Revoked')
  await page.getByRole('heading', { name: 'Night desk' }).waitFor()
  expect(await app.button('Edit').count()).toBe(0)
  expect(app.pageErrors).toEqual([])
})

test('each file has its versions, blame and restore, and one that cannot be sent is named', async () => {
  const { app, fleet, coder } = await team()
  const page = agentPage(app)
  const signed = () =>
    fleet.relay
      .stored(44301)
      .flatMap((event) => (event.tags.flat().includes(coder.pubkey) ? [coder.open(event)] : []))
      .filter(({ origin }) => origin)
  await openAgent(app, 'Coder')
  await showTab(app, 'Files')
  await page.getByText('81,920 bytes, not text').waitFor()
  await look(app, 'agent-files')
  await page.getByRole('radio', { name: 'Blame' }).click()
  await app.button('Version 2').click()
  await expect.poll(() => versionRows(app).count()).toBe(2)
  await app.button('Restore').click()
  await app.button('Sign').click()

  await page.getByRole('option', { name: /review\.md/ }).click()
  await app.button('Edit file').click()
  await textbox(app, 'skills/review.md').fill('Read the diff twice.')
  await app.button('Sign').click()
  await expect
    .poll(() => signed().map(({ applied }) => applied))
    .toEqual(
      expect.arrayContaining([
        { path: 'AGENTS.md', content: 'Test first.\r\n' },
        { path: 'skills/review.md', content: 'Read the diff twice.' },
      ]),
    )
  expect(signed()).toHaveLength(2)

  await app.button('Delete file').click()
  await page.locator('del', { hasText: 'Test first' }).waitFor()
  await app.button('Sign').click()
  await app.button('Confirm').click()
  await page.getByRole('option', { name: 'AGENTS.md deleted' }).waitFor()
})

test('an agent that brings its own key sends a first draft with the lines that "Add agent" shows', async () => {
  const fleet = await newFleet()
  const agent = newAgent(fleet.owner)
  const app = await fleet.open(0)
  await app.button('Add agent').first().click()
  await app.button('It has its own key').click()
  await textbox(app, 'Name').fill("Ada's $HOME")
  await textbox(app, 'Public key').fill(npubOf(agent.pubkey).slice(0, -1))
  await app.button('Add').click()
  expect(await app.page.getByRole('alert').innerText()).toContain('cut short')
  await look(app, 'add-own-key')
  await textbox(app, 'Public key').fill(` nostr:${npubOf(agent.pubkey)} `)
  await app.page.keyboard.press('Enter')
  await app.button('Copy the environment lines').click()
  await expect.poll(() => clipboardOf(app)).toMatch(/^export/)
  await look(app, 'agent-added')

  const script = `${await clipboardOf(app)}\n"$NODE" dist/cli/main.cjs propose --model large-2`
  const key = Buffer.from(agent.secretKey).toString('hex')
  await promisify(execFile)('sh', ['-c', script], {
    env: { ...process.env, NODE: process.execPath, BUZZ_PRIVATE_KEY: key, COUNTERSIGN_STATE_DIR: newFolder() },
  })
  await app.button('Done').click()
  await app.settled(1)
  await openAgent(app, "Ada's $HOME")
  await agentPage(app).getByText('1 pending draft').waitFor()
  await app.page.keyboard.press('m')
  await agentRows(app).getByText('Muted').waitFor()
})

test('an agent that is managed in Buzz shows its settings, who can talk to it and its pending drafts', async () => {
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
  const page = agentPage(app)
  await expect
    .poll(() => page.innerText())
    .toMatch(/^Night desk.*small-1.*Allowlist\s+Ada.*Shares its persona with\s+Day desk.*Answer customers/s)
  await look(app, 'agent-in-buzz')
  await page
    .getByTitle(`Copy ${npubOf(night.pubkey)}`)
    .first()
    .click()
  await expect.poll(() => clipboardOf(app)).toBe(npubOf(night.pubkey))

  await app.button('Review').click()
  await readyToDecide(app, 'Night desk')
  expect(await app.review().innerText()).toMatch(/your Buzz persona.*Day desk/s)
})

test('a file is found among many, a restore says what it leaves, and a revoked key can be replaced', async () => {
  const fleet = await newFleet()
  const ada = fleet.managed('Ada', 'Tend the orchard.')
  for (let i = 1; i <= 12; i++)
    fleet.relay.seed(ada.ownChange({ path: `skills/${i}/SKILL.md`, content: `Skill ${i}.` }, minutesAgo(60 - i)))
  fleet.relay.seed(
    ada.ownChange({ agentName: 'Ada', systemPrompt: 'Tend the meadow.', model: 'large-2' }, minutesAgo(5)),
  )
  const app = await fleet.open(0)
  const page = agentPage(app)
  await openAgent(app, 'Ada')
  await app.button('SKILL.md and 11 more files').click()
  await app.field('Find a file').fill('Skills 12')
  await page.getByText('1 of 12 files').waitFor()
  await page.getByText('Skill 12.').waitFor()
  await look(app, 'agent-find-file')

  await showTab(app, 'Versions')
  await versionRows(app).nth(1).click()
  await app.button('Restore').click()
  await page.getByText(/Model\. That version has no value for it/).waitFor()
  await app.button('Cancel').click()

  await app.button('Revoke').click()
  await app.button('Confirm').click()
  await app.button('Replace key').click()
  await app.confirmation().getByText('stays revoked').waitFor()
  await look(app, 'agent-replace-revoked')
  await app.button('Confirm').click()
  await app.button('Show invite').waitFor()
})
