import { expect, test } from 'vitest'
import { shortNpub } from '../../shared/protocol/events/keys'
import { minutesAgo, newFleet, readyToDecide } from '../support/fleet.js'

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
    /Hidden text.*current value unknown.*against the draft you accepted.*<b>.*U\+202E/s,
  )
  const arabic = app.review().getByText('المبسطة')
  expect(await arabic.evaluate((word) => getComputedStyle(word).direction)).toBe('rtl')

  await keyboard.press('e')
  await keyboard.press('Control+a')
  await keyboard.press('Delete')
  await app.review().getByText('Cannot be accepted yet').waitFor()
  expect(await app.button('Accept').isDisabled()).toBe(true)
  await keyboard.type('small-1')
  await app.review().getByText('with your edits').waitFor()
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('editing')
  for (const key of ['Tab', 'Tab', 'Enter', 'r']) await keyboard.press(key)
  await keyboard.type('Start small')
  await keyboard.press('Escape')
  await app.review().getByText('Hidden text.').waitFor({ state: 'detached' })
  await readyToDecide(app, 'Ada')
  await keyboard.press('a')

  expect(await fleet.answer(ada, draft)).toMatchObject({
    status: 'accepted',
    reason: expect.stringMatching(/^Accepted with edits.*Start small$/),
    applied: { model: 'small-1', systemPrompt: 'أجب باللغة العربية المبسطة.\nBe <b>kind</b>.' },
  })
  await app.page.getByRole('region', { name: 'Recent decisions' }).getByText('runs as before').waitFor()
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
  await app.field('Compare').selectOption(drafts[0].id)
  await app.field('With').selectOption(drafts[1].id)
  expect(await app.page.getByRole('group', { name: 'Between revisions' }).innerText()).toMatch(/apples.*pears/s)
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
    .locator('.choice', { hasText: shortNpub(twins[1].pubkey) })
    .getByRole('radio')
    .check()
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
    Agent: zoe.pubkey,
    Channel: 'orchard',
    Action: 'update',
    Risk: 'wider-access',
  })) {
    await app.field(filter).selectOption(value)
    await showsOnlyZoe()
    await readyToDecide(app, 'Zoë')
    if (filter === 'Risk') expect(await app.accessibilityProblems()).toEqual([])
    if (filter === 'Risk') await app.screenshot('filters')
    await app.button('Show all').click()
  }

  await keyboard.press('Home')
  await readyToDecide(app, 'Clone 0')
  await keyboard.press('m')
  await app.button('Unmute').waitFor()
  await keyboard.press('Home')
  await readyToDecide(app, 'Zoë')
  await keyboard.press('j')
  await readyToDecide(app, 'Clone 0')
  expect(await app.row('Clone 0').innerText()).toContain('Muted')

  await keyboard.press('?')
  expect(await app.page.getByRole('dialog').innerText()).toMatch(/Supersede\s+S/)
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
