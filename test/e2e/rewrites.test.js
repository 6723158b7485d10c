import { expect, test } from 'vitest'
import { hashOf } from '../../shared/protocol/settings/fold'
import { minutesAgo, newFleet, readyToDecide } from '../support/fleet.js'

const RULES = [
  'Run the unit tests before tagging.',
  'Write the changelog first.',
  'Ask before you delete a branch.',
  'Keep each release small.',
  'Never send customer data to another host.',
  'Post the result in the channel.',
]
const PROMPT = RULES.join('\n\n')
const checkbox = (app, name) => app.review().getByRole('checkbox', { name, exact: true })
const removedText = (app) => app.review().getByRole('region', { name: 'Removed text' })

async function comment(app, words, line, text) {
  await app.review().getByRole('group', { name: 'Prompt' }).getByText(words).last().hover()
  await app.button(`Comment on line ${line}`).click()
  await app.review().getByRole('textbox', { name: 'Comment', exact: true }).fill(text)
}

test('risks and removed text follow what is picked, and the picks outlast a crash and are what is signed', async () => {
  const fleet = await newFleet()
  const ada = fleet.managed('Ada', PROMPT)
  const kept = PROMPT.replace('unit', 'slow')
  const request = { agentName: 'Ada', respondTo: 'anyone', systemPrompt: kept.replace(`${RULES[4]}\n\n`, '') }
  const draft = ada.draft(request, { why: 'Two releases <b>failed</b>.' })
  fleet.relay.seed(draft)
  const app = await fleet.open(1)
  expect(await app.row('Ada').innerText()).toMatch(/Wider access.*Prompt · access to anyone.*\+1 −8/s)
  await app.review().getByText('Two releases <b>failed</b>.').waitFor()
  expect(await removedText(app).innerText()).toContain(RULES[4])

  await checkbox(app, 'Include change 2').press('Space')
  await removedText(app).waitFor({ state: 'detached' })
  await checkbox(app, 'Include access').press('Space')
  await app.review().getByText('Wider access.').waitFor({ state: 'detached' })
  await comment(app, 'slow', 1, 'Good idea')
  await app.field('Reason').fill('Not the rest')
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('picked')

  await app.kill()
  await app.launch()
  await readyToDecide(app, 'Ada')
  const picks = ['Include access', 'Include change 1', 'Include change 2'].map((name) =>
    checkbox(app, name).isChecked(),
  )
  expect(await Promise.all(picks)).toEqual([false, true, false])
  expect(await app.review().innerText()).toContain('Good idea')
  await app.button('Accept').click()
  const { applied, reason } = await fleet.answer(ada, draft)
  expect(applied).toEqual({ agentName: 'Ada', systemPrompt: kept })
  expect(reason).toBe('Accepted with edits: Not the rest')
})

test('comments reach the agent, its revision shows them, and a repeat says that it is one', async () => {
  const fleet = await newFleet()
  const ada = fleet.managed('Ada', 'Be brief.')
  const request = { agentName: 'Ada', systemPrompt: 'Be brief.\nSkip the tests.' }
  const draft = ada.draft(request, minutesAgo(5))
  fleet.relay.seed(draft)
  const app = await fleet.open(1)
  await readyToDecide(app, 'Ada')

  await app.button('Request changes').click()
  expect(await app.page.getByPlaceholder('Say what should change').count()).toBe(1)
  expect(await app.pendingCount()).toBe(1)
  await app.page.keyboard.type('Nearly.\nSee my comment.')
  await comment(app, 'Skip', 2, 'Only the slow ones')
  await app.button('Request changes').click()
  await app.page.getByText('Requested changes from Ada').waitFor()
  expect(await fleet.answer(ada, draft)).toMatchObject({
    status: 'declined',
    reason: 'Nearly.\nSee my comment.',
    comments: [{ setting: 'systemPrompt', line: 2, quote: 'Skip the tests.', text: 'Only the slow ones' }],
  })

  await fleet.relay.publish(ada, ada.draft(request, minutesAgo(2)))
  await app.openDraft('Ada')
  expect(await app.review().innerText()).toMatch(/repeats a draft that you declined.*Nearly.*Only the slow ones/s)

  await fleet.relay.publish(ada, ada.draft({ ...request, systemPrompt: 'Be brief.\nSkip the slow tests.' }))
  await app.button('Open it').click()
  const since = app.review().getByRole('group', { name: 'Since you last looked' })
  await since.getByText('Only the slow ones').waitFor()
  expect((await since.locator('ins, del').allInnerTexts()).join('').trim()).toBe('slow')
  expect(await app.accessibilityProblems()).toEqual([])
})

test('two held edits to one file are both kept, once the owner has settled where they collide', async () => {
  const fleet = await newFleet()
  const ada = fleet.managed('Ada')
  const path = 'AGENTS.md'
  const signed = ada.draft({ path, content: PROMPT }, minutesAgo(60))
  const held = (content, age) =>
    ada.draft({ path, content }, { ...minutesAgo(age), held: true, base: { [`file:${path}`]: hashOf(PROMPT) } })
  const first = held(PROMPT.replace('unit', 'slow').replace('small', 'tiny'), 1)
  const second = held(PROMPT.replace('unit', 'fast').replace('channel', 'forum'), 2)
  fleet.relay.seed(signed, ada.answer(signed, 'accepted', { applied: { path, content: PROMPT } }), first, second)
  const app = await fleet.open(2)
  expect(await app.rows().allInnerTexts()).toEqual(Array(2).fill(expect.stringMatching(/Held.*AGENTS\.md/s)))
  await readyToDecide(app, 'Ada asks to change AGENTS.md')
  expect(await app.review().innerText()).toContain(`${PROMPT.length - 1} bytes, from ${PROMPT.length}`)
  await app.button('Accept').click()

  await app.review().getByText('Undoes a change.').waitFor()
  await app.button('Merge').click()
  await app.review().getByText('Keep the current text').click()
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('merge')
  await app.button('Use this text').click()
  await app.review().getByText('merged with the current text').waitFor()
  await app.review().getByText('Undoes a change.').waitFor({ state: 'detached' })
  await app.button('Accept').click()
  const content = PROMPT.replace('unit', 'slow').replace('small', 'tiny').replace('channel', 'forum')
  expect((await fleet.answer(ada, second)).applied).toEqual({ path, content })
})

test('a deletion shows all that the file held, and cannot be edited', async () => {
  const fleet = await newFleet()
  const ada = fleet.managed('Ada')
  const file = { path: 'SKILL.md', content: PROMPT }
  const signed = ada.draft(file, minutesAgo(60))
  const deletion = ada.draft({ ...file, content: null })
  fleet.relay.seed(signed, ada.answer(signed, 'accepted', { applied: file }), deletion)
  const app = await fleet.open(1)
  await readyToDecide(app, 'Ada asks to delete SKILL.md')
  expect(await app.row('Ada').innerText()).toContain('Deletes SKILL.md')
  expect(await removedText(app).innerText()).toContain(RULES[4])
  expect(await app.button('Edit').isDisabled()).toBe(true)
  await app.screenshot('deletion')
  await app.button('Accept').click()
  await app.button('Confirm').click()
  expect((await fleet.answer(ada, deletion)).applied).toEqual({ ...file, content: null })
})

test('where the current prompt is unknown the owner can enter it, and the draft is then a diff', async () => {
  const fleet = await newFleet()
  const ada = fleet.attested('Ada')
  fleet.relay.seed(ada.draft({ agentName: 'Ada', systemPrompt: PROMPT.replace(`${RULES[4]}\n\n`, '') }))
  const app = await fleet.open(1)
  await app.review().getByText('Current value unknown').waitFor()
  await app.screenshot('unknown')
  await app.button('Enter the current prompt').click()
  const dialog = app.page.getByRole('dialog')
  await dialog.getByRole('textbox', { name: /^Prompt/ }).fill(PROMPT)
  await app.button('Sign', dialog).click()
  expect(await removedText(app).innerText()).toContain(RULES[4])
})
