import { expect, onTestFinished, test } from 'vitest'
import { command } from '../../agent/bot'
import { startDemoBot } from '../../scripts/demo/bot'
import { npubOf } from '../../shared/protocol/events/keys'
import { eventually, runBot, temporaryFolder } from '../chat/support'
import { openInbox } from '../support/app'
import { CHANNEL_ID, newAgent, newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'

async function openCommands(...names) {
  const owner = newOwner()
  const relay = await startTestRelay()
  const agents = names.map((name) => {
    const agent = newAgent(owner)
    const draft = agent.create(name)
    relay.seed(agent.profile(name), draft, agent.answer(draft, 'accepted'))
    return agent
  })
  const app = await openInbox(owner, relay.url)
  await app.settled(0)
  await app.link('Commands').click()
  await app.page.getByRole('heading', { name: 'Commands' }).waitFor()
  const { page } = app
  const log = page.getByRole('log', { name: 'Messages' })
  return {
    ...{ owner, relay, agents, app, page, log },
    replies: log.getByRole('group', { name: 'Replies' }),
    menu: page.getByRole('listbox', { name: 'Commands' }),
    type: (text) => page.keyboard.type(text),
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key)
    },
    focusIsOn: (label) => app.field(label).and(page.locator(':focus')).waitFor(),
    async check(name) {
      await app.screenshot(`commands-${name}`)
      expect([await app.accessibilityProblems(), app.pageErrors]).toEqual([[], []])
    },
  }
}

async function runDemoBot({ secretKey, authTag }, relay) {
  const bot = await startDemoBot({ secretKey, authTag, relayUrl: relay.url, stateFolder: temporaryFolder() })
  onTestFinished(bot.stop)
}

test("the owner picks a command by keyboard and sees the bot's reply under it, over NIP-17", async () => {
  const { relay, agents, app, page, log, replies, menu, type, press, focusIsOn, check } = await openCommands(
    'Release helper',
    'Triage',
  )
  await runDemoBot(agents[0], relay)
  await page.getByRole('option', { name: /Release helper/ }).waitFor()
  await check('none-open')
  await press('j')
  await log.getByText('Type / to see 4 commands.').waitFor()
  await page.getByRole('option', { name: /Release helper.*4 commands/ }).waitFor()
  expect(await page.getByRole('option', { name: /Triage/ }).innerText()).not.toContain('command')
  await press('/')
  await menu.getByText('Roll out a version').waitFor()
  await check('menu')

  await type('dep')
  await press('Enter')
  await focusIsOn('environment')
  await press('Control+Enter')
  await page.getByRole('alert').getByText('required').first().waitFor()
  await check('form')
  await type('p')
  await press('Enter')
  await type('v3 "rc"')
  await press('Enter', 'Enter')
  await replies.getByText('Took production from v2.3.1 to v3 "rc".').waitFor()

  await focusIsOn('Message')
  await type('/assign')
  await press('Tab')
  await focusIsOn('number')
  await type('1,5')
  await press('Enter')
  await page.getByRole('alert').getByText('not an integer').waitFor()
  await press('Backspace', 'Backspace', 'Enter')
  await type('tri')
  await page.getByRole('option', { name: /Triage npub/ }).waitFor()
  await check('people')
  await press('ArrowDown', 'Enter', 'Control+Enter')
  await replies.getByText(`Assigned #1 to ${npubOf(agents[1].pubkey)}.`).waitFor()

  await type('/traffic staging lots')
  await press('Enter')
  await page.getByRole('alert').getByText('percent: not a number').waitFor()
  await check('typed')
  await app.button('Send as typed').click()
  await app.button('Fix percent').waitFor()
  await check('thread')
  await app.button('Fix percent').click()
  await focusIsOn('percent')
  expect(await app.field('environment').innerText()).toBe('staging')
  await app.resize(900, 600)
  await check('small')
  await app.resize(900, 600, 2)
  await app.field('percent').fill('12.5')
  await check('zoomed')
  expect(await page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth)).toBe(true)
  await press('Enter')
  await replies.getByText('now gets 12.5% of staging').waitFor()

  await type('/')
  await menu.getByRole('group', { name: 'Recent' }).getByText('/traffic').waitFor()
  await press('Escape')
  await menu.waitFor({ state: 'detached' })
  expect(relay.stored(1, 9)).toEqual([])
})

test('in a channel the owner is warned first, and only the picked bot answers', async () => {
  const { relay, agents, app, page, replies, menu, type, press, check } = await openCommands('Release helper', 'Triage')
  const triaged = []
  await runDemoBot(agents[0], relay)
  const status = command({
    name: 'status',
    description: '<b>Open</b> \u202eissues',
    run: () => void triaged.push('status'),
  })
  await runBot(agents[1], [relay], [status], { channels: [CHANNEL_ID] })
  await press('n')
  await app.field('In a channel').check()
  await page.getByRole('combobox', { name: 'Channel id' }).fill(CHANNEL_ID.toUpperCase())
  await check('new')
  await press('Enter')
  await page.getByText('Not encrypted.').waitFor()
  await app.field('Message').fill('/')
  await menu.getByRole('group', { name: 'Triage' }).getByText('<b>Open</b> U+202Eissues').waitFor()
  await check('channel-menu')
  await menu.getByRole('option', { name: /Show what is running/ }).click()
  await app.confirmation().getByText('can read what you send').waitFor()
  await check('warning')
  expect(relay.stored(9)).toEqual([])
  await app.button('Send', app.confirmation()).click()
  await replies.getByText('production: v2.3.1').waitFor()
  await check('channel')
  expect(triaged).toEqual([])

  await app.field('Message').focus()
  await type('/status ')
  await press('Enter')
  await eventually(() => expect(triaged).toEqual(['status']))
})

test('a bot is added by npub, and a failed send is shown and retried', async () => {
  const { owner, relay, app, page, log, replies, type, press, check } = await openCommands()
  const agent = newAgent(owner)
  await runDemoBot(agent, relay)
  await page.getByText('No conversations yet').waitFor()
  await check('empty')
  await app.button('Where to look bots up').click()
  await app.field('Other relays to ask').fill('https//nowhere')
  await app.button('Save').click()
  await page.getByRole('alert').getByText('Address 1').waitFor()
  await check('indexers')
  await app.button('Cancel').click()
  await app.button('Add a bot or channel').click()
  await app.field('Public key').fill(npubOf(agent.pubkey))
  await press('Enter')
  await log.getByText('Type / to see 4 commands.').waitFor()
  await relay.stop()
  await page.getByText('Messages are not arriving').waitFor()
  await press('m')
  await type('/status')
  await press('Enter')
  await log.getByText('Not sent.').waitFor()
  await check('failed')
  await relay.start()
  await app.button('Retry', log).click()
  await replies.getByText('staging: v2.4.0').waitFor()
})

test("an agent's page shows its commands and how they last changed", async () => {
  const { relay, agents, app, page, log, press, focusIsOn, check } = await openCommands('Release helper')
  const first = await runBot(agents[0], [relay], [command({ name: 'status', description: 'Show versions', run() {} })])
  await page.getByRole('option', { name: /Release helper/ }).click()
  await log.getByText('Type / to see 1 command.').waitFor()
  await first.stop()
  await runDemoBot(agents[0], relay)
  await press('r')
  await log.getByText('Type / to see 4 commands.').waitFor()
  await app.link('Agents').click()
  await page.getByRole('option', { name: /Release helper/ }).click()
  await page.getByRole('tab', { name: 'Commands' }).click()
  await page.getByText('Last change').first().scrollIntoViewIfNeeded()
  await page.getByText('versions').first().waitFor()
  await check('agent')
  await app.button('Use /deploy').click()
  await focusIsOn('environment')
})

test('a reply shows simple Markdown, and its HTML, images and links stay text', async () => {
  const { relay, agents, app, page, log, replies, type, press, check } = await openCommands('Release helper')
  const reply = [
    '## Release notes',
    '**Two** checks failed in `deploy.sh`:',
    '- lint\n- *types*',
    '```\nif (a != b) exit(1)\n```',
    '> See [the log](https://example.com/log) ![chart](https://example.com/a.png) <b>now</b>\u202e',
  ].join('\n\n')
  await runBot(agents[0], [relay], [command({ name: 'notes', description: 'Show notes', run: () => reply })])
  await page.getByRole('option', { name: /Release helper/ }).click()
  await log.getByText('Type / to see 1 command.').waitFor()
  await app.field('Message').focus()
  await type('/notes')
  await press('Enter')
  await replies.getByRole('strong').filter({ hasText: 'Two' }).waitFor()
  expect(await replies.getByRole('listitem').allInnerTexts()).toEqual(['lint', 'types'])
  const quoted = await replies.getByRole('blockquote').innerText()
  expect(quoted).toContain('the log (https://example.com/log) ![chart](https://example.com/a.png) <b>now</b>U+202E')
  expect(await replies.locator('a, img, b, h2').count()).toBe(0)
  await check('markdown')

  await type('one')
  await press('Shift+Enter')
  await type('two')
  await press('ArrowUp', 'Home')
  await type('+')
  expect(await app.field('Message').inputValue()).toBe('+one\ntwo')
})

test('a long menu scrolls with the arrow keys, while the focus stays in the message', async () => {
  const { relay, agents, app, page, log, menu, replies, press, focusIsOn, check } = await openCommands('Release helper')
  const job = (_, index) => command({ name: `job-${index}`, description: 'Run a job', run: () => `Ran ${index}` })
  await runBot(agents[0], [relay], Array.from({ length: 20 }, job))
  await page.getByRole('option', { name: /Release helper/ }).click()
  await log.getByText('Type / to see 20 commands.').waitFor()
  await app.button('Show commands').click()
  await menu.waitFor()
  await press(...Array(15).fill('ArrowDown'))
  const isInSight = (option) => {
    const { x, y, height } = option.getBoundingClientRect()
    return option.contains(document.elementFromPoint(x + 20, y + height / 2))
  }
  await expect.poll(() => menu.getByRole('option', { name: /job-15/ }).evaluate(isInSight)).toBe(true)
  await check('long-menu')
  await press('Enter')
  await replies.getByText('Ran 15').waitFor()
  await focusIsOn('Message')
})
