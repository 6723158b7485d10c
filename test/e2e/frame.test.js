import { build } from 'esbuild'
import { expect, test } from 'vitest'
import { folded } from '../../renderer/components/search'
import { search } from '../../renderer/frame/palette/search'
import { ROOT } from '../../scripts/project.js'
import { sealNote } from '../../shared/protocol/control/notes'
import { signEvent } from '../../shared/protocol/events/signatures'
import { clipboardText, expectUsable, heading } from '../shell/helpers.js'
import { openInbox } from '../support/app.js'
import { newFleet } from '../support/fleet.js'

async function twoAgents() {
  const fleet = await newFleet()
  return { ...fleet, docs: fleet.managed('Docs writer'), coder: fleet.managed('Coder', 'Coder reviews patches.') }
}

function paletteOf({ page }) {
  const dialog = page.getByRole('dialog', { name: 'Command palette' })
  const results = (group) => (group ? dialog.getByRole('group', { name: group }) : dialog).getByRole('option')
  async function find(text) {
    await page.keyboard.press('Control+k')
    await dialog.getByRole('combobox').and(page.locator(':focus')).waitFor()
    await page.keyboard.type(text)
  }
  async function press(key) {
    await page.keyboard.press(key)
    await dialog.waitFor({ state: 'detached' })
  }
  const run = (text) => find(text).then(() => press('Enter'))
  return { dialog, results, find, press, run }
}

test('a search puts the closest match first, and reaches a verdict only by the start of its name', () => {
  const entry = (label, decides) => ({ label, name: folded(label), words: folded(label), decides })
  const entries = [entry('Decline this draft', true), entry('Undraft'), entry('Old drafts'), entry('Dräfter')]
  const found = (text, most = 9) => search(entries, text, most).items.map(({ label }) => label)
  expect(found(' DRAFT')).toEqual(['Dräfter', 'Old drafts', 'Undraft'])
  expect(found('drafts old')).toEqual(['Old drafts'])
  expect([found('de'), found('dec'), found('').at(-1)]).toEqual([[], ['Decline this draft'], 'Decline this draft'])
  entries.push(entry('Tech decliner'))
  expect([found('decl')[0], found('decline')[0]]).toEqual(['Tech decliner', 'Decline this draft'])
  expect(search(entries, 'draft', 1)).toMatchObject({ items: [{ label: 'Dräfter' }], total: 3 })
})

test('the palette reaches screens, actions, agents and drafts, and a risky accept still asks', async () => {
  const { owner, relay, docs, coder } = await twoAgents()
  relay.seed(docs.draft({ agentName: 'Docs writer', model: 'large-2' }))
  relay.seed(coder.draft({ agentName: 'Coder', respondTo: 'anyone' }))
  const app = await openInbox(owner, relay.url)
  const { page } = app
  const palette = paletteOf(app)
  await app.settled(2)
  await expectUsable(app, 'frame-inbox')

  await palette.find('')
  await expectUsable(app, 'palette')
  await page.keyboard.press('Enter')
  await page.keyboard.type('no such thing')
  await palette.dialog.getByText('Nothing matches').waitFor()
  await palette.press('Escape')

  await palette.run('go to sett')
  await heading(app, 'Settings').waitFor()
  await palette.run('coder access')
  await app.review().getByText('anyone').first().waitFor()
  await expect.poll(() => app.button('Accept', app.review()).isEnabled()).toBe(true)
  await palette.run('accept')
  await app.button('Cancel', app.confirmation()).click()
  expect(await app.pendingCount()).toBe(2)
  await palette.run('decline')
  await app.settled(1)

  await palette.find('docs')
  await palette.results('History').first().waitFor()
  await expectUsable(app, 'palette-found')
  await palette.results('Agents').click()
  await page.getByRole('region', { name: 'Agent', exact: true }).getByRole('heading', { name: 'Docs writer' }).waitFor()

  await palette.find('reviews patches')
  await palette.results('History').click()
  await app.link('History').and(page.locator('[aria-current]')).waitFor()
  await palette.run('passphrase')
  await page.getByRole('dialog', { name: 'Choose a passphrase' }).waitFor()
  await app.button('Cancel').click()
  await app.link('Inbox').click()
  await palette.run('add relay')
  await app.field('Relay URL').and(page.locator(':focus')).waitFor()
  await palette.run('add agent')
  await app.button('Create invite').waitFor()
  await page.keyboard.press('Escape')
  await app.field('Relay URL').and(page.locator(':focus')).waitFor()

  await app.button('Shortcuts').click()
  await page.getByRole('dialog').getByText('Back up key').waitFor()
  await expectUsable(app, 'shortcuts')
  await page.evaluate(() => document.activeElement.blur())
  await page.keyboard.press('Escape')
  await page.getByRole('dialog').waitFor({ state: 'detached' })
  await app.resize(900, 600, 2)
  await palette.find('d')
  await expectUsable(app, 'palette-zoomed')
  expect(app.pageErrors).toEqual([])
})

test('with hundreds of drafts the palette draws a few, and still finds the oldest', async () => {
  const { owner, relay, docs } = await twoAgents()
  const now = Math.floor(Date.now() / 1000)
  for (let index = 0; index < 300; index++)
    relay.seed(docs.draft({ agentName: `Worker ${index}`, model: 'large-2' }, { at: now - index }))
  const app = await openInbox(owner, relay.url)
  const palette = paletteOf(app)
  await app.settled(300)
  await palette.find('worker')
  await palette.dialog.getByText('Pending drafts · 8 of 300').waitFor()
  expect(await palette.results('Pending drafts').count()).toBe(8)
  await app.page.keyboard.type(' 299')
  await palette.press('Enter')
  await app.review().getByText('Worker 299').first().waitFor()
})

test("Set aside lists a revoked sender's draft, and what failed a check, each with its cause", async () => {
  const { owner, relay, docs, coder } = await twoAgents()
  const app = await openInbox(owner, relay.url)
  const { page } = app
  await app.settled(0)
  await app.link('Set aside').click()
  await page.getByText('No drafts are set aside').waitFor()
  await expectUsable(app, 'set-aside-empty')

  const broken = docs.draft({ agentName: 'Docs writer', model: 'large-2' }, { version: 2 })
  const garbled = signEvent({ kind: 44300, tags: broken.tags, content: 'Ag'.padEnd(132, 'A') }, docs)
  await relay.publish(coder, coder.draft({ agentName: 'Coder', model: 'large-2' }))
  await app.settled(1)
  await relay.publish(owner, sealNote({ fact: 'revoked', agent: coder.pubkey, order: 1 }, owner))
  await relay.publish(docs, broken, garbled)
  await app.settled(0)
  await page.getByRole('option', { name: /Coder.*revoked/i }).click()
  await app.button('Decline', app.review()).waitFor()
  await expectUsable(app, 'set-aside-senders')

  await page.getByRole('tab', { name: 'Failed a check 2' }).click()
  const cause = page.getByRole('region', { name: 'Cause' })
  await page.getByRole('option', { name: /Could not be decrypted/ }).click()
  await cause.getByText('cannot be decrypted').waitFor()
  await page.getByRole('option', { name: /Could not be read.*Draft in the name of Docs writer/ }).click()
  await cause.getByText('version 2').waitFor()
  await app.button('Copy', cause).click()
  await expect.poll(() => clipboardText(app)).toMatch(new RegExp(`^Draft ${broken.id}: .*version 2`))
  await expectUsable(app, 'set-aside-failed')
  await app.resize(900, 600, 2)
  await expectUsable(app, 'set-aside-zoomed')
  expect(app.pageErrors).toEqual([])
})

test('the first screen runs no editor, picker or other screen', async () => {
  const entry = 'renderer/main.tsx'
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [entry],
    bundle: true,
    write: false,
    metafile: true,
    outdir: 'unused',
    format: 'esm',
    loader: { '.css': 'empty' },
  })
  const atLaunch = new Set([entry])
  for (const file of atLaunch)
    for (const { kind, path } of metafile.inputs[file]?.imports ?? []) if (kind !== 'dynamic-import') atLaunch.add(path)
  const heavy = /@codemirror|@lezer|exports\/(Date|ComboBox|Select|Menu|Modal|Tabs)/
  const otherScreens = /^renderer\/(agents|history|commands|settings|set-aside)\//
  expect(atLaunch).toContain('renderer/inbox/InboxScreen.tsx')
  expect([...atLaunch].filter((file) => heavy.test(file) || otherScreens.test(file))).toEqual([])
})
