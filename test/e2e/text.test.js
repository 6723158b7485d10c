import { expect, test } from 'vitest'
import { newFleet, readyToDecide } from '../support/fleet.js'
import { HANDBOOK, sections } from '../text/texts.js'

const { safety, releasing, support } = HANDBOOK

async function reviewing(prompt, request) {
  const fleet = await newFleet()
  const ada = fleet.managed('Ada', prompt)
  const draft = ada.draft(request)
  fleet.relay.seed(draft)
  const app = await fleet.open(1)
  await readyToDecide(app, 'Ada')
  return { app, answer: () => fleet.answer(ada, draft) }
}

test('find reaches folded lines and leaves a comment alone, and a copy is the exact text', async () => {
  const systemPrompt = `${sections(releasing, support, safety.slice(0, -1))}\n\nSay\u202e thanks.${' '.repeat(200)}Then stop.`
  const { app } = await reviewing(sections(safety, releasing, support), { agentName: 'Ada', systemPrompt })
  const { keyboard } = app.page
  const diff = app.review().getByRole('group', { name: 'Prompt' })
  await diff.getByText('200 spaces').waitFor()
  expect(await diff.getByText('fifty euros').count()).toBe(0)

  await app.button('Comment on old line 4', diff).press('Enter')
  await keyboard.type('Keep this rule')
  await keyboard.press('Control+f')
  await keyboard.type('FIFTY euros')
  await diff.getByText('1 of 1').waitFor()
  expect(await diff.locator('[aria-current] mark').innerText()).toBe('fifty euros')
  expect(await diff.getByRole('textbox', { name: 'Comment', exact: true }).inputValue()).toBe('Keep this rule')
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('diff-find')
  await keyboard.press('Escape')

  await diff.getByRole('radio', { name: 'Full text' }).click()
  await diff.locator('.diff-body').evaluate((body) => getSelection().selectAllChildren(body))
  await keyboard.press('Control+c')
  await expect.poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText())).toBe(systemPrompt)
  expect(app.pageErrors).toEqual([])
})

test.each([
  ['a BOM and CRLF', '\ufeff# Rules\r\n\r\nBe brief.\r\n', 'Ask first\r\nand decide'],
  ['mixed line ends', '# Rules\r\n\nBe brief.\n', 'Ask first\nand decide'],
])('editing a file keeps %s, and typing in the editor decides nothing', async (_, content, added) => {
  const { app, answer } = await reviewing('Be kind.', { path: 'AGENTS.md', content })
  await app.button('Edit', app.review()).click()
  await app.review().locator('.text-editor').getByRole('textbox').press('Control+End')
  await app.page.keyboard.type('Ask first\nand decide')
  expect(await app.accessibilityProblems()).toEqual([])
  await app.screenshot('editor')
  await app.button('Accept', app.review()).click()
  expect(await answer()).toMatchObject({ status: 'accepted', applied: { content: content + added } })
})
