import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from '../../scripts/project.js'
import { look as lookAt, pickFromMenu, pickOption, typeDay, versionRows } from '../history/screens.js'
import { DAY, exchange, people, START } from '../history/world.js'
import { openInbox, scratchFolder } from '../support/app.js'
import { startTestRelay } from '../support/relay.js'

const { owner, ada, bo } = people()
const rules = Array.from({ length: 14 }, (_, i) => `Rule ${i + 1}: keep the release notes in order.`)
const prompt = (...lines) => ['You prepare releases for the payments service.', ...lines, ...rules].join('\n')
const update = (fields) => ({ agentName: 'Ada', ...fields })

function history() {
  const first = prompt(
    'Run the unit test suite before tagging, and stop and ask if anything fails.',
    'راجع الكود بعناية قبل النشر.',
    '请仔细检查代码。',
  )
  const second = prompt(
    'Run the full test suite before tagging, and stop if anything fails.',
    'احذف الكود بعناية قبل النشر.',
    '请仔细删除代码。',
    'Keep deploy logs for thirty days,\u202e then remove them.',
  )
  const contested = exchange(bo, 95, { displayName: 'Bo', systemPrompt: 'Sweep the <b>yard</b>.' }, 'declined', {
    reason: 'Too broad a remit',
  })
  return [
    exchange(ada, 0, { displayName: 'Ada', systemPrompt: first }, 'accepted'),
    exchange(ada, 40, update({ model: 'small-1' }), 'accepted'),
    ...Array.from({ length: 200 }, (_, i) =>
      exchange(
        bo,
        20 + Math.round(70 * (i / 200) ** 0.7),
        { agentName: 'Bo', runtime: `trial-${i}` },
        i % 4 ? 'declined' : 'superseded',
      ),
    ),
    exchange(ada, 98, update({ systemPrompt: second, model: 'huge-9' }), 'accepted', {
      reason: 'Accepted with edits: a smaller model will do',
      applied: update({ systemPrompt: second, model: 'large-2' }),
    }),
    ada.ownChange(update({ runtime: 'goose' }), { at: START + 92 * DAY, reason: 'Moved to Goose' }),
    contested,
    bo.answer(contested[0], 'accepted', { at: START + 96 * DAY }),
  ].flat()
}

async function openHistory(events) {
  const relay = await startTestRelay()
  relay.seed(events)
  const app = await openInbox(owner, relay.url)
  await app.settled(0)
  await app.link('History').click()
  return app
}

const verify = (path) =>
  spawnSync(process.execPath, [join(ROOT, 'dist/cli/main.cjs'), 'verify', path], { encoding: 'utf8' })

test('the owner finds what changed, when and why, by keyboard', async () => {
  const app = await openHistory(history())
  const { page } = app
  const rows = page.getByRole('row')
  const record = page.getByRole('region', { name: 'History entry' })
  const look = (name) => lookAt(app, `history-${name}`)
  await page.getByText('205 entries').waitFor()
  await page.getByText('Decisions by week').waitFor()
  expect(await rows.count()).toBeLessThan(40)
  await look('overview')

  await page.keyboard.press('j')
  await record.getByText('U+202E').waitFor()
  expect(await record.locator('del').allTextContents()).toEqual(
    expect.arrayContaining(['small-1', 'huge-9', 'unit', 'راجع', '检查']),
  )
  expect(await page.content()).not.toContain('\u202e')
  await look('entry')
  await record.getByRole('radio', { name: 'Split' }).first().click()
  await record
    .getByRole('button', { name: /unchanged lines/ })
    .last()
    .press('Enter')
  await record.getByText('Rule 14').first().waitFor()
  await look('side-by-side')
  await record.getByRole('radio', { name: 'Unified' }).first().click()

  await page.keyboard.press('j')
  await record.getByText('The earliest stands').waitFor()
  await record.getByText('<b>yard</b>').waitFor()
  await look('conflict')
  await page.keyboard.press('j')
  await record.getByText('Your change').waitFor()
  await record.getByText('It made version 3').waitFor()
  await look('own-change')
  await page.getByRole('grid').press('End')
  await record.getByText('It made version 1').waitFor()
  await rows.filter({ hasText: 'New agent' }).filter({ hasText: 'Ada' }).waitFor()

  await page.keyboard.press('t')
  await expect.poll(() => versionRows(app).count()).toBe(4)
  await pickFromMenu(app, 'More agent actions', 'Show in History')
  await page.getByText('4 of 205 entries').waitFor()
  await typeDay(app, 'From', START + 50 * DAY)
  await page.getByText('2 of 205 entries').waitFor()
  await pickOption(app, 'Outcome', 'Your own changes')
  await page.getByText('1 of 205 entries').waitFor()
  await look('filtered')

  await app.button('Clear').click()
  await page.keyboard.press('/')
  await page.locator('[type=search]:focus').waitFor()
  await page.keyboard.type('deploy LOGS')
  await page.getByText('1 of 205 entries').waitFor()
  await rows.filter({ hasText: 'Keep deploy logs' }).click()
  await app.resize(900, 600)
  await look('small')
  await app.resize(900, 600, 2)
  await record.getByText('U+202E').scrollIntoViewIfNeeded()
  await look('zoomed')
  await app.resize(1200, 760)
  await page.getByRole('searchbox').fill('no such words')
  await page.getByText('Nothing matches').waitFor()
  await look('no-match')
  expect(app.pageErrors).toEqual([])
})

test('an exported archive verifies, and restores history on a new computer; a report asks first', async () => {
  const app = await openHistory(
    exchange(ada, 1, { displayName: 'Ada', systemPrompt: prompt() }, 'declined', { reason: 'Not yet' }),
  )
  const [archive, cut, report] = ['archive.jsonl', 'cut.jsonl', 'report.csv'].map((name) => join(scratchFolder(), name))
  await app.pickInFileDialogs(archive)
  await app.button('Export archive').click()
  await app.page.getByText('holds 2 signed items').waitFor()
  expect(verify(archive)).toMatchObject({ status: 0, stdout: expect.stringContaining(owner.pubkey) })
  await pickFromMenu(app, 'More history actions', 'Verify an archive')
  await app.page.getByText('listed by your key').waitFor()
  writeFileSync(cut, readFileSync(archive, 'utf8').split('\n').slice(0, 2).join('\n'))
  expect(verify(cut)).toMatchObject({ status: 1, stdout: expect.stringContaining('line 2: the archive is cut short') })
  expect(verify(report)).toMatchObject({ status: 1, stderr: expect.stringContaining('no such file') })

  await app.pickInFileDialogs(report)
  await pickFromMenu(app, 'More history actions', 'Export report')
  await app.confirmation().getByText('in the clear').waitFor()
  await app.screenshot('history-report')
  expect(await app.accessibilityProblems()).toEqual([])
  expect(existsSync(report)).toBe(false)
  await app.button('Export decrypted').click()
  await app.page.getByText('has 1 row').waitFor()
  expect(readFileSync(report, 'utf8')).toContain('"Not yet"')
  await app.dispose()

  const fresh = await openHistory([])
  await fresh.page.getByText('No history yet').waitFor()
  await fresh.pickInFileDialogs(cut)
  await fresh.button('Import archive').click()
  await fresh.page.getByRole('alert').getByText('cut short').waitFor()
  await fresh.screenshot('history-refused')
  expect(await fresh.accessibilityProblems()).toEqual([])
  await fresh.pickInFileDialogs(archive)
  await fresh.button('Import archive').click()
  await fresh.page.getByRole('row').getByText('Not yet').waitFor()
})
