import { expect, test } from 'vitest'
import { WORD_GAP_MS } from '../../renderer/decisions/typing'
import { sleep } from '../support/app.js'
import { minutesAgo, newFleet, readyToDecide } from '../support/fleet.js'

/** A second `down` without an `up` is the keyboard's own repeat. This holds for longer than any pause in the window. */
async function hold(app, key) {
  for (let repeats = 0; repeats < 25; repeats++) {
    await app.page.keyboard.down(key)
    await sleep(40)
  }
  await app.page.keyboard.up(key)
}

test('arrivals, Escape and leaving the screen keep the open draft, the focus and what was typed', async () => {
  const fleet = await newFleet()
  fleet.newcomers('Ada')
  const app = await fleet.open(1)
  const reason = app.field('Reason', app.review())
  await app.openDraft('Ada')
  await reason.click()
  await app.page.keyboard.type('a sad')

  const sender = fleet.attested('Flood')
  await fleet.relay.publish(
    sender,
    Array.from({ length: 10 }, (_, index) => sender.create(`Late ${index}`)),
  )
  await app.settled(11)
  await app.page.keyboard.type(' idea')
  expect(await reason.inputValue()).toBe('a sad idea')
  expect(await app.review().innerText()).toContain('Ada tends the orchard')

  for (const key of ['Escape', 'Control+a', 'Alt+d', 'Shift+S', 'Meta+a', 'Escape']) await app.page.keyboard.press(key)
  await app.page.getByText('No draft is open').waitFor()
  await app.page.keyboard.press('a')
  await app.link('Set aside').click()
  await app.link('Inbox').click()
  await app.page.getByRole('listbox').press('End')
  await readyToDecide(app, 'Ada')
  expect(await reason.inputValue()).toBe('a sad idea')
  expect(await app.pendingCount()).toBe(11)
  expect(app.pageErrors).toEqual([])
})

test('prose typed with no field focused decides nothing, fast or slow, and single keys still decide', async () => {
  const fleet = await newFleet()
  const newcomers = fleet.newcomers('Ada', 'Brook', 'Cato')
  const app = await fleet.open(3)
  const { keyboard } = app.page
  await app.openDraft('Ada')

  for (const prose of ['and for step two you can add a dash', 'sad', '* a\td \n']) {
    await keyboard.type(prose)
    await app.page.getByText('the keys were ignored.').waitFor()
    expect(await app.page.getByRole('region', { name: 'Selected drafts' }).count()).toBe(0)
    await app.openDraft('Ada')
  }
  expect(await app.pendingCount()).toBe(3)

  // So slowly that the first letter's decision would have been sent before the word ends.
  await keyboard.type('dare', { delay: 1800 })
  expect(await app.pendingCount()).toBe(1)
  await keyboard.type(' ')
  await app.page.getByText('what they did was taken back').waitFor()
  await app.settled(3)
  await app.screenshot('typing')

  await app.openDraft('Ada')
  for (const [index, name] of ['Ada', 'Brook', 'Cato'].entries()) {
    await readyToDecide(app, name)
    await keyboard.press('sda'[index])
  }
  const answers = await Promise.all(newcomers.map(({ agent, draft }) => fleet.answer(agent, draft)))
  expect(answers.map(({ status }) => status)).toEqual(['superseded', 'declined', 'accepted'])
})

test('a letter that opens a confirmation cannot be followed by prose that confirms it', async () => {
  const fleet = await newFleet()
  fleet.relay.seed(fleet.managed('Ada').draft({ agentName: 'Ada', respondTo: 'anyone' }))
  const app = await fleet.open(1)
  await readyToDecide(app, 'Ada')
  await app.page.keyboard.press('a')
  await app.confirmation().waitFor()
  for (const key of ['n', 'd', 'Tab', 'Space', 'Enter']) await app.page.keyboard.press(key, { delay: WORD_GAP_MS })
  await app.button('Cancel').click()
  await app.settled(1)
})

test('a held key, a double click and a Space after a click each decide one draft', async () => {
  const fleet = await newFleet()
  const [, , cato] = fleet.newcomers('Ada', 'Brook', 'Cato', 'Dara', 'Eli')
  const app = await fleet.open(5)

  await readyToDecide(app, 'Ada')
  await hold(app, 'd')
  await readyToDecide(app, 'Brook')
  expect(await app.pendingCount()).toBe(4)

  await app.button('Accept').click()
  await readyToDecide(app, 'Cato')
  await app.page.mouse.down({ clickCount: 2 })
  await app.page.mouse.up({ clickCount: 2 })
  await app.page.keyboard.press('Space')
  await app.row('Cato').click()

  await app.button('Supersede').focus()
  await hold(app, 'Enter')
  await readyToDecide(app, 'Dara')
  await app.settled(2)
  const verdicts = () => fleet.relay.stored(44301).length
  await expect.poll(verdicts).toBe(3)
  expect(await fleet.answer(cato.agent, cato.draft)).toMatchObject({ status: 'superseded' })
  expect(await app.rows().allInnerTexts()).toEqual([expect.stringContaining('Dara'), expect.stringContaining('Eli')])
})

test('no held key or double click gets through a confirmation', async () => {
  const fleet = await newFleet()
  const ada = fleet.managed('Ada')
  const draft = ada.draft({ agentName: 'Ada', respondTo: 'anyone' })
  fleet.relay.seed(draft)
  const app = await fleet.open(1)
  await readyToDecide(app, 'Ada')

  await hold(app, 'a')
  expect(await app.confirmation().innerText()).toContain('Wider access')
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('confirmation')
  await app.page.keyboard.press('d')
  await app.page.keyboard.press('Escape')
  await readyToDecide(app, 'Ada')

  await app.button('Accept').focus()
  await hold(app, 'Enter')
  await app.button('Confirm').hover()
  await app.page.mouse.down({ clickCount: 2 })
  await app.page.mouse.up({ clickCount: 2 })
  expect(await app.pendingCount()).toBe(1)

  await app.button('Confirm').click()
  expect(await fleet.answer(ada, draft)).toMatchObject({ status: 'accepted' })
})

test('a draft that is revised, overtaken or decided elsewhere while open stays in place and says so', async () => {
  const fleet = await newFleet()
  const ada = fleet.managed('Ada')
  const first = ada.draft({ agentName: 'Ada', model: 'first-try' }, minutesAgo(5))
  fleet.relay.seed(first)
  const app = await fleet.open(1)
  await readyToDecide(app, 'Ada')
  await app.field('Reason').fill('half a thought')

  const elsewhere = ada.draft({ agentName: 'Ada', model: 'set-elsewhere' }, { ...minutesAgo(1), channelId: 'another' })
  await fleet.relay.publish(ada, elsewhere)
  await fleet.relay.publish(fleet.owner, ada.answer(elsewhere, 'accepted'))
  await app.review().getByText('This review changed while it was open').waitFor()
  expect(await app.review().innerText()).toMatch(/Undoes a change.*set-elsewhere/s)

  await fleet.relay.publish(ada, ada.draft({ agentName: 'Ada', model: 'second-try' }))
  await app.review().getByText('There is a newer revision').waitFor()
  expect(await app.review().innerText()).toContain('first-try')

  await fleet.relay.publish(fleet.owner, ada.answer(first, 'declined'))
  await app.review().getByText('already declined').waitFor()
  expect(await app.button('Accept').isDisabled()).toBe(true)
  expect(await app.field('Reason').inputValue()).toBe('half a thought')
  await app.screenshot('decided-elsewhere')
})

test('undo brings the draft back with its reason, and a decision made offline waits and is then sent', async () => {
  const fleet = await newFleet()
  const [{ agent, draft }] = fleet.newcomers('Ada', 'Brook')
  const app = await fleet.open(2)
  await app.decide('Ada', 'Accept', 'On second thoughts')
  await app.button('Undo').click()
  await readyToDecide(app, 'Ada')
  expect(await app.field('Reason').inputValue()).toBe('On second thoughts')

  await fleet.relay.stop()
  await expect.poll(app.syncStatus).toMatch(/is not connected since \d/)
  await app.button('Decline').click()
  const recent = app.page.getByRole('region', { name: 'Recent decisions' })
  await recent.getByText('Waiting', { exact: true }).waitFor()
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('offline')
  await app.button('Take it back').click()
  await readyToDecide(app, 'Ada')
  await app.button('Decline').click()
  await recent.getByText('Waiting', { exact: true }).waitFor()

  await fleet.relay.start()
  await recent.getByText('Sent', { exact: true }).waitFor()
  expect(fleet.answersTo(draft).map(agent.open)).toMatchObject([{ status: 'declined', reason: 'On second thoughts' }])
})

test('typing stays in its field when the selected drafts are decided elsewhere, and moving never enters an editor', async () => {
  const fleet = await newFleet()
  const [ada] = fleet.newcomers('Ada', 'Brook')
  const app = await fleet.open(2)
  const { keyboard } = app.page
  await readyToDecide(app, 'Ada')
  await keyboard.press('e')
  await app.page.locator('.text-editor:focus-within').waitFor()
  for (const key of ['Escape', 'j']) await keyboard.press(key)
  await readyToDecide(app, 'Brook')
  await keyboard.press('k')
  await readyToDecide(app, 'Ada')

  expect(await app.review().getByRole('textbox', { name: 'Prompt' }).count()).toBe(0)
  for (const key of ['x', 'j']) await keyboard.press(key)
  await app.page.getByText('1 draft selected').waitFor()
  await keyboard.press('r')
  await fleet.relay.publish(fleet.owner, ada.agent.answer(ada.draft, 'declined'))
  await app.page.getByText('0 drafts selected').waitFor()
  await keyboard.type('sad')
  expect(await app.field('Reason').inputValue()).toBe('sad')
  expect(await app.pendingCount()).toBe(1)
})
