import { appendFileSync, chmodSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { MOST_PENDING_PER_FILE } from '../../agent/files/sender'
import { hashOf } from '../../shared/protocol/settings/fold'
import { startTestRelay } from '../support/relay'
import { scene, SIGNED, soon, watchedScene } from './scene'

const EDITED = `${SIGNED}Cite sources.\n`

describe('a file with no signed version', () => {
  test('is proposed as it stands, once, and is guarded from its acceptance on', async () => {
    const { write, read, watch, draftOf, drafts, accept } = await scene()
    write('AGENTS.md', SIGNED)
    const first = await watch(['AGENTS.md'])
    const draft = await draftOf(SIGNED)
    expect(draft).toMatchObject({ action: 'file', path: 'orchard/AGENTS.md' })
    expect(draft.held).toBeFalsy()
    await first.stop()

    const second = await watch(['AGENTS.md'])
    expect(read('AGENTS.md')).toBe(SIGNED)
    await accept(draft, 'Be very brief.\n')
    await soon(() => read('AGENTS.md')).toBe('Be very brief.\n')
    write('AGENTS.md', EDITED)
    await draftOf(EDITED)
    expect(drafts()).toHaveLength(2)
    expect(second.ofType('held')).toHaveLength(1)
  })

  test('is taken away when it is declined, with its copy kept, and is held if it comes back', async () => {
    const { write, read, watch, draftOf, decide, copies, copyTexts } = await scene()
    write('AGENTS.md', SIGNED)
    await watch(['AGENTS.md'])
    await decide(await draftOf(SIGNED), 'declined', { reason: 'Too vague' })
    await soon(() => read('AGENTS.md')).toBe(null)
    expect(copies()).toMatchObject([{ status: 'declined', reason: 'Too vague' }])
    expect(copyTexts()).toEqual([SIGNED])

    write('AGENTS.md', EDITED)
    expect(await draftOf(EDITED)).toMatchObject({ held: true })
    expect(read('AGENTS.md')).toBe(null)
  })

  test('stays when its draft is withdrawn, and is proposed again at the next start', async () => {
    const { write, read, watch, draftOf, drafts, sdk, copies } = await scene()
    write('AGENTS.md', SIGNED)
    const first = await watch(['AGENTS.md'])
    await sdk().withdraw((await draftOf(SIGNED)).requestId)
    await soon(copies).toMatchObject([{ status: 'withdrawn' }])
    await first.stop()
    await watch(['AGENTS.md'])
    await soon(drafts).toHaveLength(2)
    expect(read('AGENTS.md')).toBe(SIGNED)
  })

  test('has its draft taken back when the same text turns out to be signed already', async () => {
    const { write, watch, draftOf, accept, signFile, copies, relay } = await scene()
    write('a.md', 'a')
    write('b.md', 'b')
    await watch(['*.md'])
    await accept(await draftOf('a'))
    await draftOf('b')
    await signFile('b.md', 'b')
    const statuses = () => Object.fromEntries(copies().map(({ path, status }) => [path, status]))
    await soon(statuses).toEqual({ 'orchard/a.md': 'accepted', 'orchard/b.md': 'withdrawn' })
    expect(relay.stored(5)).toHaveLength(1)
  })

  test('is held like an edit if it appears in a watched folder, even while nothing watches', async () => {
    const { write, read, watch, draftOf, accept, at } = await scene()
    write('skills/old.md', 'old')
    const first = await watch(['skills'])
    write('skills/deep/run.sh', 'live')
    chmodSync(at('skills/deep/run.sh'), 0o750)
    const live = await draftOf('live')
    await first.stop()
    write('skills/unseen.md', 'unseen')
    await watch(['skills'])
    expect(['old.md', 'deep/run.sh', 'unseen.md'].map((name) => read(`skills/${name}`))).toEqual(['old', null, null])

    await accept(live)
    await soon(() => read('skills/deep/run.sh')).toBe('live')
    expect(statSync(at('skills/deep/run.sh')).mode & 0o777).toBe(0o750)
    expect(await draftOf('unseen')).toMatchObject({ held: true })
  })
})

describe('an edit to a signed file', () => {
  test('is saved, undone and sent with its base; accepting writes it, and so does a restore', async () => {
    const { write, read, draftOf, drafts, accept, signFile, copyTexts, watching, folder } = await watchedScene()
    write('AGENTS.md', EDITED)
    const draft = await draftOf(EDITED)
    expect(draft).toMatchObject({ held: true, base: { 'file:orchard/AGENTS.md': hashOf(SIGNED) } })
    expect([read('AGENTS.md'), copyTexts()]).toEqual([SIGNED, [EDITED]])

    await accept(draft)
    await soon(() => read('AGENTS.md')).toBe(EDITED)
    await signFile('AGENTS.md', SIGNED)
    await soon(() => read('AGENTS.md')).toBe(SIGNED)
    await watching.stop()
    expect(drafts()).toHaveLength(1)
    expect(readdirSync(folder).sort()).toEqual(['.git', 'AGENTS.md'])
  })

  test('keeps CRLF, a byte order mark, outer blanks and the mode, through a save by rename', async () => {
    const { write, read, at, watch, signFile, draftOf, accept } = await scene()
    const [signed, edited] = ['\uFEFF One\r\nTwo\r\n\r\n', '\uFEFF One\r\nTwo 🌱\rThree  ']
    await signFile('AGENTS.md', signed)
    write('AGENTS.md', signed)
    chmodSync(at('AGENTS.md'), 0o664)
    await watch(['.'])
    write('AGENTS.md.tmp.41.7', edited, { mode: 0o600 })
    renameSync(at('AGENTS.md.tmp.41.7'), at('AGENTS.md'))
    const draft = await draftOf(edited)
    expect(read('AGENTS.md')).toBe(signed)
    await accept(draft)
    await soon(() => read('AGENTS.md')).toBe(edited)
    expect(statSync(at('AGENTS.md')).mode & 0o777).toBe(0o664)
  })

  test('is one draft when it is a burst of writes, or a backup followed by a new file', async () => {
    const { write, at, draftOf, drafts } = await watchedScene(['.'])
    for (let line = 0; line < 50; line++) appendFileSync(at('AGENTS.md'), 'More.\n')
    await draftOf(SIGNED + 'More.\n'.repeat(50))
    renameSync(at('AGENTS.md'), at('AGENTS.md~'))
    write('.AGENTS.md.swp', 'editor state')
    write('AGENTS.md', EDITED)
    await draftOf(EDITED)
    expect(drafts()).toHaveLength(2)
  })

  test('is sent once however often an agent repeats it, before and after a decline', async () => {
    const { write, read, draftOf, drafts, decide, copies, watching } = await watchedScene()
    async function repeatEdit() {
      for (let turn = 0; turn < 3; turn++) {
        write('AGENTS.md', EDITED)
        await soon(() => read('AGENTS.md')).toBe(SIGNED)
      }
    }
    await repeatEdit()
    await decide(await draftOf(EDITED), 'declined', { reason: 'No' })
    await soon(copies).toMatchObject([{ status: 'declined' }])
    await repeatEdit()
    write('AGENTS.md', 'Something else')
    await draftOf('Something else')
    expect(drafts()).toHaveLength(2)
    expect(watching.ofType('held').at(-2)).toMatchObject({ isRepeat: true, copy: { reason: 'No' } })
  })

  test('waits its turn when the file already has many drafts', async () => {
    const { write, read, drafts, draftOf, decide, watching } = await watchedScene()
    for (let turn = 0; turn <= MOST_PENDING_PER_FILE; turn++) {
      write('AGENTS.md', `Turn ${turn}`)
      await soon(() => read('AGENTS.md')).toBe(SIGNED)
    }
    await soon(watching.warnings).toContain('sent as those are decided')
    expect(drafts()).toHaveLength(MOST_PENDING_PER_FILE)
    await decide(drafts()[0], 'declined')
    await draftOf(`Turn ${MOST_PENDING_PER_FILE}`)
  })

  test('made while nothing watched is based on the version that was there, and an old version is no edit', async () => {
    const { write, read, watch, signFile, draftOf, drafts } = await scene()
    await Promise.all([signFile('a.md', 'a1'), signFile('b.md', 'b1')])
    await (await watch(['*.md'])).stop()
    write('a.md', 'a1, edited')
    await Promise.all([signFile('a.md', 'a2'), signFile('b.md', 'b2')])
    await watch(['*.md'])
    expect([read('a.md'), read('b.md')]).toEqual(['a2', 'b2'])
    expect(await draftOf('a1, edited')).toMatchObject({ base: { 'file:orchard/a.md': hashOf('a1') } })
    expect(drafts()).toHaveLength(1)
  })

  test('is held while the relay is down, also after a restart, and is sent when it is back', async () => {
    const { write, read, relay, watch, watching, draftOf, copies } = await watchedScene()
    await relay.stop()
    await watching.stop()
    write('AGENTS.md', EDITED)
    await watch(['AGENTS.md'])
    expect([read('AGENTS.md'), copies()]).toMatchObject([SIGNED, [{ status: 'unsent' }]])
    await relay.start()
    await draftOf(EDITED)
  })
})

describe('a deletion', () => {
  test('is put back and proposed; accepting removes the file', async () => {
    const { at, read, draftOf, accept } = await watchedScene()
    rmSync(at('AGENTS.md'))
    const draft = await draftOf(null)
    expect(read('AGENTS.md')).toBe(SIGNED)
    await accept(draft)
    await soon(() => read('AGENTS.md')).toBe(null)
  })

  test.each([
    ['removed', (folder) => rmSync(folder, { recursive: true })],
    ['moved away', (folder) => renameSync(folder, `${folder}-old`)],
  ])('of a whole folder, %s, is put back, and the new folder is watched', async (_, remove) => {
    const { at, read, write, watch, signFile, draftOf } = await scene()
    await signFile('skills/prune/SKILL.md', SIGNED)
    await watch(['skills'])
    remove(at('skills'))
    await draftOf(null)
    expect(read('skills/prune/SKILL.md')).toBe(SIGNED)
    write('skills/prune/SKILL.md', EDITED)
    await draftOf(EDITED)
  })

  test('of the project itself is not undone, and the project is watched again once it is back', async () => {
    const { folder, has, write, watching, draftOf, drafts } = await watchedScene()
    renameSync(folder, `${folder}-moved`)
    await soon(watching.warnings).toContain('is gone')
    expect(has('.')).toBe(false)
    renameSync(`${folder}-moved`, folder)
    write('AGENTS.md', EDITED)
    await draftOf(EDITED)
    expect(drafts()).toHaveLength(1)
  })
})

describe('with `after`', () => {
  test('an edit stays until it is declined, and does not stay a second time', async () => {
    const { write, read, draftOf, decide } = await watchedScene(['AGENTS.md'], { after: true })
    write('AGENTS.md', EDITED)
    const draft = await draftOf(EDITED)
    expect([read('AGENTS.md'), Boolean(draft.held)]).toEqual([EDITED, false])
    await decide(draft, 'declined')
    await soon(() => read('AGENTS.md')).toBe(SIGNED)
    write('AGENTS.md', EDITED)
    await soon(() => read('AGENTS.md')).toBe(SIGNED)
  })

  test('accepting an earlier edit leaves a later one in place, and declining that goes back to the earlier', async () => {
    const { write, read, draftOf, decide, accept, watching } = await watchedScene(['AGENTS.md'], { after: true })
    write('AGENTS.md', EDITED)
    const earlier = await draftOf(EDITED)
    write('AGENTS.md', `${EDITED}And more.\n`)
    const later = await draftOf(`${EDITED}And more.\n`)
    await accept(earlier)
    await soon(() => watching.ofType('decided')).toHaveLength(1)
    expect(read('AGENTS.md')).toBe(later.content)
    await decide(later, 'declined')
    await soon(() => read('AGENTS.md')).toBe(EDITED)
  })

  test('the latest edit stays while earlier ones are accepted in turn, but not after a restore', async () => {
    const { write, read, draftOf, accept, signFile, watch } = await scene()
    await signFile('AGENTS.md', SIGNED)
    await watch(['*.md'], { after: true })
    const sent = []
    for (const text of ['1', '12', '123']) sent.push((write('AGENTS.md', text), await draftOf(text)))
    for (const draft of sent.slice(0, 2)) {
      await accept(draft)
      // Once this is written, the acceptance before it has been acted on.
      await signFile('marker.md', draft.content)
      await soon(() => read('marker.md')).toBe(draft.content)
      expect(read('AGENTS.md')).toBe('123')
    }
    await signFile('AGENTS.md', '1')
    await soon(() => read('AGENTS.md')).toBe('1')
  })

  test('of the edits made while the queue is full, the owner gets the last, and all are saved', async () => {
    const { write, drafts, draftOf, decide, copyTexts } = await watchedScene(['AGENTS.md'], { after: true })
    const texts = Array.from({ length: MOST_PENDING_PER_FILE + 3 }, (_, turn) => `Turn ${turn}`)
    for (const [turn, text] of texts.entries()) {
      write('AGENTS.md', text)
      await (turn < MOST_PENDING_PER_FILE ? draftOf(text) : soon(copyTexts).toContain(text))
    }
    await decide(drafts()[0], 'superseded')
    await draftOf(texts.at(-1))
    expect([drafts().length, copyTexts().length]).toEqual([MOST_PENDING_PER_FILE + 1, texts.length])
  })

  test("the owner's edits replace what stands, with no second draft", async () => {
    const { write, read, draftOf, drafts, accept, watching } = await watchedScene(['AGENTS.md'], { after: true })
    write('AGENTS.md', EDITED)
    await accept(await draftOf(EDITED), 'Cite.\n')
    await soon(() => read('AGENTS.md')).toBe('Cite.\n')
    await watching.stop()
    expect(drafts()).toHaveLength(1)
  })
})

test('large and binary files are left alone, and the owner is told their names and sizes', async () => {
  const { write, read, at, relay, agent, draftOf, drafts, watch, watching } = await watchedScene(['.'])
  const largest = 'x'.repeat(61_440)
  write('logo.png', Buffer.from([0x89, 0x50, 0, 0xff]))
  write('lines.md', '\n'.repeat(40_000))
  write('AGENTS.md', `${largest}x`)
  const skipped = [
    { path: 'orchard/AGENTS.md', bytes: 61_441, cause: 'too-large' },
    { path: 'orchard/lines.md', bytes: 40_000, cause: 'too-large' },
    { path: 'orchard/logo.png', bytes: 4, cause: 'binary' },
  ]
  const reported = () => relay.stored(30078).flatMap((report) => agent.open(report).skipped)
  await soon(reported).toEqual(expect.arrayContaining(skipped))
  expect(watching.ofType('skipped')).toHaveLength(3)
  expect([read('AGENTS.md'), drafts()]).toEqual([`${largest}x`, []])

  await watching.stop()
  write('AGENTS.md', largest)
  rmSync(at('logo.png'))
  await watch(['.'])
  await draftOf(largest)
  await soon(reported).toEqual([skipped[1]])
})

test('a draft that the relay lost is sent again, and an answer to the first sending ends the wait', async () => {
  const { write, draftOf, copies, watch, watching, agent, sdk } = await watchedScene()
  write('AGENTS.md', EDITED)
  const first = await draftOf(EDITED)
  await soon(copies).toMatchObject([{ status: 'pending' }])
  await watching.stop()
  const emptied = await startTestRelay()
  await watch(['AGENTS.md'], { agent: sdk({ relay: emptied.url }) })
  await soon(() => emptied.stored(44300).map((event) => agent.open(event).requestId)).toEqual([first.requestId])
  await emptied.publish(agent.owner, agent.answer(first.event, 'declined'))
  await soon(copies).toMatchObject([{ status: 'superseded' }])
})

test('a revocation ends the watch, with the cause', async () => {
  const { revoke, watching } = await watchedScene()
  const ending = expect(watching.ended).rejects.toMatchObject({ code: 'revoked' })
  await revoke()
  await ending
})
