import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { archiveText } from '../../shared/protocol/archive/write'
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
  versionRows,
} from '../history/screens.js'
import { openInbox } from '../support/app.js'
import { minutesAgo, newFleet } from '../support/fleet.js'
import { newAgent, newOwner } from '../support/people.js'

const LOCAL_RELAY = /ws:\/\/127\.0\.0\.1:\d+/
const config = (env) => countersign(['agents', 'config'], env)
const approved = async (env) => JSON.parse((await config(env)).stdout || '{}')
const runs = (env, settings) => expect.poll(() => approved(env), { interval: 1000 }).toMatchObject(settings)

async function joinWith(invite) {
  const env = { COUNTERSIGN_STATE_DIR: newFolder() }
  expect(await countersign(['join'], env, invite)).toMatchObject({ code: 0 })
  return env
}

test('adds an agent on the built-in relay with one paste, changes it, restores it and revokes it', async () => {
  const app = await openInbox(newOwner(), '')
  await app.settled(0)
  await app.link('Agents').click()
  await app.page.getByText('No agents yet').waitFor()
  await look(app, 'agents-empty')
  await app.button('Add agent').click()
  await app.button('Create invite').click()
  await app.page.getByRole('dialog').getByRole('alert').getByText(/name/i).waitFor()
  await textbox(app, 'Name').fill(' Coder ')
  const promptFile = join(newFolder(), 'prompt.md')
  writeFileSync(promptFile, 'Guard the quartz ledger.')
  await app.pickInFileDialogs(promptFile)
  await app.button('Open a file…').click()
  await expect.poll(() => textbox(app, 'Prompt (optional)').inputValue()).toContain('quartz')
  await look(app, 'add-agent')
  await app.button('Create invite').dblclick()
  await app.button('Copy invite').click()
  await expect.poll(() => clipboardOf(app)).toBe(await textbox(app, 'Invite').inputValue())
  await look(app, 'invite')

  const env = await joinWith(await clipboardOf(app))
  await app.page.getByText('It has joined').waitFor()
  await look(app, 'joined')
  await app.page.keyboard.press('Escape')
  await app.page.getByRole('dialog').waitFor({ state: 'detached' })
  await runs(env, { display_name: 'Coder', system_prompt: 'Guard the quartz ledger.' })
  await expect.poll(() => stateOf(app)).toBe('In sync')
  expect([await agentRows(app).count(), await app.button('Show invite').count()]).toEqual([1, 0])

  await app.button('Edit').click()
  await textbox(app, 'Prompt').fill('Guard the basalt ledger.')
  await textbox(app, 'Reason').fill('New stone')
  await agentPage(app).locator('del', { hasText: 'quartz' }).waitFor()
  await look(app, 'agent-edit')
  await app.button('Sign').click()
  await expect.poll(() => stateOf(app)).toBe('Behind, on version 1')
  await runs(env, { system_prompt: 'Guard the basalt ledger.' })

  await showTab(app, 'Versions')
  await versionRows(app).filter({ hasText: 'New stone' }).waitFor()
  await versionRows(app).last().click()
  await app.button('Restore').click()
  await agentPage(app).locator('ins', { hasText: 'quartz' }).waitFor()
  await look(app, 'agent-restore')
  await app.button('Sign').click()
  await app.page.getByText('Restored Coder').waitFor()
  await runs(env, { system_prompt: 'Guard the quartz ledger.' })
  await versionRows(app).filter({ hasText: 'you restored version 1' }).waitFor()

  await app.button('Edit').click()
  await textbox(app, 'Prompt').getByText('quartz').waitFor()
  await app.button('Close').click()

  await app.button('Revoke').click()
  await app.confirmation().getByText('disconnects the key').waitFor()
  await look(app, 'agent-revoke')
  await app.button('Confirm').click()
  await expect.poll(() => stateOf(app)).toBe('Revoked')
  await expect.poll(async () => (await config(env)).stderr, { interval: 1000 }).toMatch(/revoked/i)
  expect(app.pageErrors).toEqual([])
})

test('an unsigned edit outlasts a crash and warns when it is overtaken, and undo sends nothing and gives the edit back', async () => {
  const fleet = await newFleet()
  const ada = fleet.managed('Ada', 'Tend the orchard.')
  const app = await fleet.open(0)
  await openAgent(app, 'Ada')
  await app.button('Edit').click()
  await textbox(app, 'Name').fill('')
  await agentPage(app).getByRole('alert').waitFor()
  expect(await app.button('Sign').isDisabled()).toBe(true)
  await textbox(app, 'Name').fill('Ada')
  await textbox(app, 'Prompt').fill('Tend the vineyard.')
  await agentPage(app).locator('ins', { hasText: 'vineyard' }).waitFor()
  await app.kill()

  await fleet.relay.publish(fleet.owner, ada.ownChange({ agentName: 'Ada', systemPrompt: 'Tend the meadow.' }))
  await app.launch()
  await app.settled(0)
  await openAgent(app, 'Ada')
  await app.page.keyboard.press('e')
  await agentPage(app).getByText('Changed since you began').waitFor()
  await agentPage(app).locator('del', { hasText: 'meadow' }).waitFor()
  await pickOption(app, 'Who can talk to it', 'Anyone who can reach it')
  await app.button('Sign').click()
  await app.confirmation().getByText('Wider access').waitFor()
  await app.button('Confirm').click()
  await app.button('Undo').click()
  await agentPage(app).getByText('Tend the meadow.').waitFor()

  await app.button('Edit').click()
  await app.button('Discard').dispatchEvent('click', { detail: 2 })
  await agentPage(app).locator('ins', { hasText: 'vineyard' }).waitFor()
  await app.button('Discard').click()
  await pickFromMenu(app, 'More agent actions', 'Rename')
  await textbox(app, 'Name').fill('Adele ')
  await agentPage(app).locator('ins', { hasText: 'Adele' }).waitFor()
  await app.page.keyboard.press('Control+Enter')
  await runs(variablesOf(ada, fleet.relay.url), { display_name: 'Adele', system_prompt: 'Tend the meadow.' })
  expect(fleet.relay.stored(44301)).toHaveLength(3)
})

test('replacing a key gives an invite to the same settings and files', async () => {
  const fleet = await newFleet()
  const ada = fleet.managed('Ada', 'Tend the orchard.')
  fleet.relay.seed(ada.ownChange({ path: 'AGENTS.md', content: 'Test first.\n' }, minutesAgo(5)))
  const app = await fleet.open(0)
  await openAgent(app, 'Ada')
  await pickFromMenu(app, 'More agent actions', 'Replace key')
  await app.button('Confirm').click()
  await app.button('Show invite').click()
  const env = await joinWith(await textbox(app, 'Invite').inputValue())
  await app.button('Done').click()
  await runs(env, { display_name: 'Ada', system_prompt: 'Tend the orchard.' })
  await agentRows(app).filter({ hasText: 'Revoked' }).waitFor()
  await showTab(app, 'Files')
  await agentPage(app).getByText('Test first.').waitFor()
})

test('an edit that another computer overtakes before it is sent comes back', async () => {
  const fleet = await newFleet()
  const ada = fleet.managed('Ada', 'Tend the orchard.')
  const app = await fleet.open(0)
  await openAgent(app, 'Ada')
  await fleet.relay.stop()
  await app.button('Edit').click()
  await textbox(app, 'Prompt').fill('Tend the vineyard.')
  await app.button('Sign').click()
  await showTab(app, 'Versions')
  await agentPage(app).getByText('Not sent yet').waitFor()
  fleet.relay.seed(ada.ownChange({ agentName: 'Ada', systemPrompt: 'Tend the meadow.' }))
  await fleet.relay.start()
  await agentPage(app).locator('ins', { hasText: 'meadow' }).waitFor()
  await agentPage(app).getByText('Not sent yet').waitFor({ state: 'detached' })
  await app.button('Edit').click()
  await agentPage(app).getByText('Changed since you began').waitFor()
  await agentPage(app).locator('ins', { hasText: 'vineyard' }).waitFor()
})

test('the prompt that an agent already runs is entered from a review, which then shows a diff', async () => {
  const fleet = await newFleet()
  const ada = fleet.attested('Ada')
  fleet.relay.seed(ada.draft({ agentName: 'Ada', systemPrompt: 'Tend the vineyard.' }, minutesAgo(3)))
  const app = await fleet.open(1)
  await app.openDraft('Ada')
  expect(await app.row('Ada').innerText()).not.toContain('−0')
  await app
    .review()
    .getByRole('button', { name: /^Enter/ })
    .click()
  await textbox(app, 'Prompt').fill('Tend the orchard.')
  await look(app, 'enter-prompt')
  await app.button('Sign').click()
  await app.review().locator('del', { hasText: 'orchard' }).waitFor()
})

test('on a new computer, an archive gives an agent its settings, and its pending draft can be accepted', async () => {
  const owner = newOwner()
  const ada = newAgent(owner)
  const created = ada.create('Ada', minutesAgo(60 * 24 * 30))
  const pending = ada.draft({ agentName: 'Ada', model: 'large-2' }, minutesAgo(60 * 24))
  const archive = join(newFolder(), 'archive.jsonl')
  writeFileSync(archive, [...archiveText([ada.answer(created, 'accepted'), created, pending], owner)].join(''))
  const app = await openInbox(owner, '')
  await app.settled(0)
  await app.link('History').click()
  await app.pickInFileDialogs(archive)
  await app.button('Import archive').click()
  await app.settled(1)
  await app.link('Inbox').click()
  await app.decide('Ada', 'Accept')
  await app.link('Settings').click()
  const [url] = (await app.page.getByText(LOCAL_RELAY).first().innerText()).match(LOCAL_RELAY)
  await runs(variablesOf(ada, url), { system_prompt: 'Ada tends the orchard.', model: 'large-2' })
})
