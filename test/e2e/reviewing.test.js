import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { shortNpub } from '../../shared/protocol/events/keys'
import { COMMAND, HOST_NODE, launch, newFolder, withoutVariables } from '../cli/command.js'
import { openInbox } from '../support/app.js'
import { startFaultyRelay } from '../support/faulty-relay.js'
import { minutesAgo, newFleet, readyToDecide } from '../support/fleet.js'
import { newOwner } from '../support/people.js'

test('a draft is edited and accepted by keyboard alone, and the agent gets the edited values', async () => {
  const fleet = await newFleet()
  const ada = fleet.managed('Ada', 'أجب باللغة العربية الفصحى.\nBe brief.')
  const draft = ada.draft({
    agentName: 'Ada',
    model: 'huge-9',
    systemPrompt: 'أجب باللغة العربية المبسطة.\nBe <b>kind</b>\u202e.',
  })
  fleet.relay.seed(draft)
  const app = await fleet.open(1)
  const { keyboard } = app.page
  await readyToDecide(app, 'Ada asks to change its prompt and model')
  expect(await app.review().innerText()).toMatch(
    /compared with version 1.*Disguised text.*current value unknown.*<b>.*U\+202E/s,
  )
  const arabic = app.review().getByText('المبسطة')
  expect(await arabic.evaluate((word) => getComputedStyle(word).direction)).toBe('rtl')

  await keyboard.press('e')
  await app.page.locator('.text-editor:focus-within').waitFor()
  await keyboard.press('Shift+Tab')
  await keyboard.press('Control+a')
  await keyboard.press('Delete')
  await app.review().getByText('Cannot be accepted.').waitFor()
  expect(await app.button('Accept').isDisabled()).toBe(true)
  await keyboard.type('small-1')
  await app.review().getByText('with your edits').waitFor()
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('editing')
  for (const key of ['Shift+Tab', 'Shift+Tab', 'Shift+Tab', 'Enter', 'Control+Enter', 'r']) await keyboard.press(key)
  await keyboard.type('Start small')
  await keyboard.press('Escape')
  await app.review().getByText('Disguised text.').waitFor({ state: 'detached' })
  await readyToDecide(app, 'Ada')
  await keyboard.press('a')

  expect(await fleet.answer(ada, draft)).toMatchObject({
    status: 'accepted',
    reason: expect.stringMatching(/^Accepted with edits.*Start small$/),
    applied: { model: 'small-1', systemPrompt: 'أجب باللغة العربية المبسطة.\nBe <b>kind</b>.' },
  })
  await app.page.getByRole('region', { name: 'Recent decisions' }).getByText('Sent', { exact: true }).waitFor()
  await app.screenshot('accepted')
})

test('any two revisions can be compared, and deciding the newest supersedes the rest', async () => {
  const fleet = await newFleet()
  const ada = fleet.managed('Ada')
  const drafts = ['apples', 'pears', 'plums'].map((fruit, index) =>
    ada.draft({ agentName: 'Ada', systemPrompt: `Ada picks ${fruit}.` }, minutesAgo(9 - index)),
  )
  fleet.relay.seed(drafts)
  const app = await fleet.open(3)
  expect(await app.rows().allInnerTexts()).toEqual([expect.stringContaining('3 revisions')])

  await app.button('Compare revisions').click()
  await app.field('Compare').getByText('Revision 1').click()
  await app.field('With').getByText('Revision 2').click()
  await expect
    .poll(() => app.page.getByRole('group', { name: 'Between revisions' }).innerText())
    .toMatch(/apples.*pears/s)
  expect(await app.page.getByRole('group', { name: 'Prompt' }).innerText()).toContain('plums')
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('revisions')

  await app.button('Accept').click()
  const answers = await Promise.all(drafts.map((draft) => fleet.answer(ada, draft)))
  expect(answers.map(({ status }) => status)).toEqual(['superseded', 'superseded', 'accepted'])
})

test('a name that two agents share cannot be accepted until the owner picks one', async () => {
  const fleet = await newFleet()
  const twins = [fleet.managed('Twin'), fleet.managed('Twin')]
  const boss = fleet.managed('Boss')
  const draft = boss.draft({ agentName: 'Twin', model: 'large-2' })
  fleet.relay.seed(draft)
  const app = await fleet.open(1)
  await readyToDecide(app, 'Boss asks to change the model of Twin')
  expect(await app.button('Accept').isDisabled()).toBe(true)
  expect(await app.accessibilityProblems()).toEqual([])

  await app
    .review()
    .locator('.toggle', { hasText: shortNpub(twins[1].pubkey) })
    .getByRole('radio')
    .press('Space')
  await app.review().getByText('Another agent.').waitFor()
  await app.screenshot('target')
  await app.button('Accept').click()
  await app.button('Confirm').click()
  expect(await fleet.answer(boss, draft)).toMatchObject({ status: 'accepted', agentPubkey: twins[1].pubkey })
})

test('accepting several skips the risky one and says so, and one undo brings them all back', async () => {
  const fleet = await newFleet()
  const newcomers = fleet.newcomers('Ada', 'Brook', 'Cato')
  fleet.relay.seed(fleet.managed('Dara').draft({ agentName: 'Dara', respondTo: 'anyone' }, minutesAgo(60)))
  const app = await fleet.open(4)
  const selection = app.page.getByRole('region', { name: 'Selected drafts' })

  await app.row('Brook').click()
  await app.row('Dara').click({ modifiers: ['Shift'] })
  await selection.getByText('3 drafts selected').waitFor()
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('selection')
  await app.button('Accept').click()
  expect(await app.page.getByRole('alert').innerText()).toMatch(/Skipped 1 draft of 3.*Dara/s)
  await app.button('Undo').click()
  await app.settled(4)

  await selection.getByText('3 drafts selected').waitFor()
  await app.page.keyboard.press('*')
  await app.row('Dara').click({ modifiers: ['Control'] })
  await app.field('Reason').fill('Not this week')
  await app.button('Decline').click()
  await app.settled(1)
  await app.screenshot('undo')
  for (const { agent, draft } of newcomers)
    expect(await fleet.answer(agent, draft)).toMatchObject({ status: 'declined', reason: 'Not this week' })
})

test('the preview of accepting several names exactly the drafts that are then skipped', async () => {
  const fleet = await newFleet()
  const [, , , dara] = fleet.newcomers('Ada', 'Brook', 'Cato', 'Dara')
  fleet.relay.seed(fleet.managed('Eli').draft({ agentName: 'Eli', model: 'small\n--yolo', allowedTools: ['bash'] }))
  const app = await fleet.open(5)
  await app.openDraft('Eli')
  expect(await app.review().innerText()).toMatch(
    /Ignored fields.*small\s*line break\s*--yolo.*allowedTools.*bash.*Ignored/s,
  )
  await app.openDraft('Ada')
  await app.button('More actions').click()
  await app.page.getByRole('menuitem', { name: 'Mute the sender' }).click()
  await app.openDraft('Brook')
  await app.field('Reason').fill('Half a thought')
  await app.row('Cato').click()
  await app.page.keyboard.press('*')

  const selection = app.page.getByRole('region', { name: 'Selected drafts' })
  await selection.getByText('Accept skips 3 of them').waitFor()
  expect(await selection.getByRole('listitem').filter({ hasText: 'open it' }).allInnerTexts()).toEqual(
    ['Eli', 'Brook', 'Ada'].map((name) => expect.stringContaining(name)),
  )
  await app.button('Accept').click()
  expect(await app.page.getByRole('alert').innerText()).toMatch(/Skipped 3 drafts of 5.*Eli.*Brook.*Ada/s)
  expect(await fleet.answer(dara.agent, dara.draft)).toMatchObject({ status: 'accepted' })
  await app.settled(3)
})

test('a stack of many revisions draws only those in view, and an old one can be decided on its own', async () => {
  const fleet = await newFleet()
  const ada = fleet.managed('Ada')
  const drafts = Array.from({ length: 300 }, (_, index) =>
    ada.draft({ agentName: 'Ada', model: `try-${index + 1}` }, minutesAgo(400 - index)),
  )
  fleet.relay.seed(drafts)
  const app = await fleet.open(300)
  await app.button('Compare revisions').click()
  await app.field('Compare').press('End')
  await app.review().getByText('try-1', { exact: true }).waitFor()
  expect(await app.review().getByRole('option').count()).toBeLessThan(50)
  await app.button('Review revision 1 on its own').click()
  await app.review().getByText('There is a newer revision').waitFor()
  await app.button('Decline').click()
  await app.settled(299)
})

test('a create from a managed agent makes a new one, unless the owner chooses to replace the sender', async () => {
  const fleet = await newFleet()
  const lead = fleet.managed('Lead')
  const [writer, chief] = [lead.create('Writer', minutesAgo(1)), lead.create('Chief', minutesAgo(2))]
  fleet.relay.seed(writer, chief)
  const app = await fleet.open(2)
  expect(await app.row('Writer').innerText()).toMatch(/New agent.*Asked for by Lead/s)
  await readyToDecide(app, 'Lead asks for a new agent, Writer')
  expect(await app.accessibilityProblems()).toEqual([])
  await app.button('Accept').click()
  await app.button('Show its invite').click()
  await app.page.getByRole('textbox', { name: 'Invite', exact: true }).waitFor()
  await app.page.keyboard.press('Escape')
  await app.link('Inbox').click()

  await readyToDecide(app, 'Chief')
  await app.review().getByText('Replace Lead').click()
  await app.review().getByText('Replaces an agent.').waitFor()
  await app.button('Accept').click()
  await app.button('Confirm').click()
  expect((await fleet.answer(lead, writer)).agentPubkey).not.toBe(lead.pubkey)
  expect((await fleet.answer(lead, chief)).agentPubkey).toBe(lead.pubkey)
})

test('the empty inbox leads from Add agent to a first draft, and its decision ends in being read', async () => {
  const app = await openInbox(newOwner(), '')
  const guide = app.page.getByRole('region', { name: 'Getting started' })
  await guide.getByRole('checkbox', { name: 'Start at login' }).waitFor({ state: 'attached' })
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('guide-1')
  await app.button('Add agent', guide).click()
  await app.page.getByRole('textbox', { name: 'Name', exact: true }).fill('Coder')
  await app.button('Create invite').click()
  const invite = await app.page.getByRole('textbox', { name: 'Invite', exact: true }).inputValue()
  await app.page.keyboard.press('Escape')
  await app.link('Inbox').click()
  await guide.getByText('You added Coder').waitFor()
  await app.screenshot('guide-2')

  const options = { env: withoutVariables(), cwd: newFolder() }
  const joining = launch(HOST_NODE, [COMMAND, 'join'], options)
  joining.child.stdin.end(invite)
  await guide.getByText('Coder has joined').waitFor()
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('guide-3')

  writeFileSync(join(options.cwd, 'AGENTS.md'), 'Be brief.\n')
  const [, ...words] = (await guide.locator('pre').innerText()).split(' ')
  await joining.finished()
  launch(HOST_NODE, [COMMAND, ...words], options)
  await readyToDecide(app, 'Coder asks to add AGENTS.md')
  expect(await app.review().innerText()).toContain('New file · 10 bytes')
  await app.button('Accept').click()
  await app.page
    .getByRole('region', { name: 'Recent decisions' })
    .getByText(/Accepted Coder: AGENTS\.md.*Read by the agent/)
    .waitFor()
  await app.page.getByText('Nothing to review').waitFor()
  expect(await app.button('Undo').count()).toBe(0)
  await app.screenshot('read')
})

test('a relay that is open to all is mentioned until the owner has read it, and not after a restart', async () => {
  const relay = await startFaultyRelay({ enforcesDrafts: false })
  const app = await openInbox(newOwner(), relay.url)
  const notice = () => app.page.getByText('anyone can see who writes to whom')
  await notice().waitFor()
  await app.settled(0)
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('open-relay')
  await app.button('Got it').click()
  await app.restart()
  await app.settled(0)
  expect(await notice().count()).toBe(0)
})

test('a long queue is searched, filtered and muted, and only the rows in view are drawn', async () => {
  const fleet = await newFleet()
  const noisy = fleet.attested('Noisy')
  fleet.relay.seed(Array.from({ length: 300 }, (_, index) => noisy.create(`Clone ${index}`, minutesAgo(index))))
  const zoe = fleet.managed('Zoë')
  fleet.relay.seed(zoe.draft({ agentName: 'Zoë', respondTo: 'anyone' }, { ...minutesAgo(400), channelId: 'orchard' }))
  const app = await fleet.open(301)
  const { keyboard } = app.page
  const showsOnlyZoe = () => expect.poll(() => app.rows().allInnerTexts()).toEqual([expect.stringContaining('Zoë')])
  await readyToDecide(app, 'Clone 0')
  expect(await app.rows().count()).toBeLessThan(40)

  await keyboard.press('/')
  await keyboard.type('ACCESS zoe')
  await showsOnlyZoe()
  await app.button('Show all').click()
  await app.button('Filter').click()
  for (const [filter, value] of Object.entries({
    Agent: 'Zoë',
    Channel: '#orchard',
    Kind: 'Settings',
    Risk: 'Wider access',
  })) {
    await app.page
      .getByRole('group', { name: 'Filters' })
      .getByRole('button', { name: new RegExp(`${filter}$`) })
      .click()
    await app.page.locator('.popover').getByRole('option', { name: value }).click()
    await showsOnlyZoe()
    await readyToDecide(app, 'Zoë')
    if (filter === 'Risk') expect(await app.accessibilityProblems()).toEqual([])
    if (filter === 'Risk') await app.screenshot('filters')
    await app.button('Show all').click()
  }

  await keyboard.press('Home')
  await readyToDecide(app, 'Clone 0')
  await keyboard.press('m')
  await app.review().getByText('muted').waitFor()
  await keyboard.press('Home')
  await readyToDecide(app, 'Zoë')
  await keyboard.press('j')
  await readyToDecide(app, 'Clone 0')
  expect(await app.row('Clone 0').innerText()).toContain('Muted')

  await keyboard.press('?')
  expect(await app.page.getByRole('dialog').innerText()).toMatch(/Supersede this draft\s+S/)
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('shortcuts')
})

test('a draft can be read and decided in a small window and at double size', async () => {
  const fleet = await newFleet()
  fleet.newcomers('Ada', 'Brook')
  const app = await fleet.open(2)
  for (const [name, zoom, left] of [
    ['Ada', 1, 1],
    ['Brook', 2, 0],
  ]) {
    await app.resize(900, 600, zoom)
    await app.openDraft(name)
    expect(await app.page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth)).toBe(true)
    expect(await app.accessibilityProblems()).toEqual([])
    await app.screenshot(`small-${zoom}x`)
    await app.button('Decline').click()
    await app.settled(left)
  }
})
