// Another program's write, a failure or a kill, placed at each exact step of putting a signed version back.
import fs from 'node:fs'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { runProgram } from '../../agent/run/index'
import { filesFolderOf } from '../../agent/state/disk'
import { pause } from '../../shared/protocol/base/time'
import { hurryMinutes } from '../agent/scene'
import { preloading, scene, SIGNED, soon, watchedScene } from './scene'

const hooks = vi.hoisted(() => ({ before: undefined }))

// The calls stay real. A test can only do something of its own just before one.
vi.mock('node:fs', async (importOriginal) => {
  const real = await importOriginal()
  const hooked =
    (name) =>
    (...args) => (hooks.before?.(name, ...args), real[name](...args))
  return {
    ...real,
    renameSync: hooked('renameSync'),
    linkSync: hooked('linkSync'),
    writeFileSync: hooked('writeFileSync'),
  }
})

function before(matches, act, { isOnce = true } = {}) {
  onTestFinished(() => (hooks.before = undefined))
  hooks.before = (...call) => {
    if (!matches(...call)) return
    if (isOnce) hooks.before = undefined
    act()
  }
}

const failWith = (code) => () => {
  throw Object.assign(new Error(code), { code })
}

const STEPS = {
  'the old file is moved aside': (file) => (name, from) => name === 'renameSync' && from === file,
  'the new file is put in': (file) => (name, _, to) => name === 'linkSync' && to === file,
}
const WRITES = {
  'in place': (file) => fs.writeFileSync(file, 'racing'),
  'by rename': (file) => (fs.writeFileSync(`${file}.tmp`, 'racing'), fs.renameSync(`${file}.tmp`, file)),
}

describe.each(Object.keys(STEPS))('just before %s', (step) => {
  test.each(Object.keys(WRITES))('a save %s is kept, when an edit is being undone', async (how) => {
    const { at, write, read, draftOf, copyTexts } = await watchedScene()
    before(STEPS[step](at('AGENTS.md')), () => WRITES[how](at('AGENTS.md')))
    write('AGENTS.md', 'edit')
    await Promise.all([draftOf('edit'), draftOf('racing')])
    expect([read('AGENTS.md'), copyTexts().sort()]).toEqual([SIGNED, ['edit', 'racing']])
  })

  test.each(Object.keys(WRITES))('a save %s is kept, when an acceptance is being written', async (how) => {
    const { at, read, draftOf, signFile } = await watchedScene()
    before(STEPS[step](at('AGENTS.md')), () => WRITES[how](at('AGENTS.md')))
    await signFile('AGENTS.md', 'newer')
    await draftOf('racing')
    expect(read('AGENTS.md')).toBe('newer')
  })
})

test('a slow writer whose file is taken away half way gets one pending draft, with the whole text', async () => {
  const { at, read, draftOf, copies } = await watchedScene()
  const handle = fs.openSync(at('AGENTS.md'), 'w')
  fs.writeSync(handle, 'The first half')
  await draftOf('The first half')
  fs.writeSync(handle, ', and the second.')
  fs.closeSync(handle)
  await draftOf('The first half, and the second.')
  await soon(() => copies().map(({ status }) => status)).toEqual(['pending', 'withdrawn'])
  expect(read('AGENTS.md')).toBe(SIGNED)
})

test('a program that keeps appending gets its lines gathered into few drafts', async () => {
  const { at, draftOf, drafts } = await watchedScene()
  const handle = fs.openSync(at('AGENTS.md'), 'a')
  for (let line = 0; line < 8; line++) {
    fs.writeSync(handle, 'More.\n')
    await pause(250)
  }
  fs.closeSync(handle)
  await draftOf(SIGNED + 'More.\n'.repeat(8))
  expect(drafts().length).toBeLessThanOrEqual(5)
})

test('no program is started on an edit that cannot be undone', async () => {
  const { write, has, at, folder, signFile, sdk } = await scene()
  await signFile('AGENTS.md', SIGNED)
  write('AGENTS.md', 'edit')
  before((name, from) => name === 'renameSync' && from === at('AGENTS.md'), failWith('EROFS'))
  const running = runProgram(sdk(), { command: 'touch', args: ['ran'], cwd: folder, watch: { paths: ['AGENTS.md'] } })
  await expect(running).rejects.toThrow('Nothing was started: orchard/AGENTS.md')
  expect(has('ran')).toBe(false)
})

test('a state folder that cannot be written is named, and no file is touched', async () => {
  const { write, read, watch, signFile } = await scene()
  await signFile('AGENTS.md', SIGNED)
  write('AGENTS.md', 'edit')
  before((name, to) => name === 'writeFileSync' && String(to).includes('/watchers'), failWith('EROFS'))
  await expect(watch(['AGENTS.md'])).rejects.toThrow(/where edits are saved, cannot be written \(EROFS\)/)
  expect(read('AGENTS.md')).toBe('edit')
})

test('what is written through an old handle after the watch has stopped is found at the next start', async () => {
  const { at, read, signFile, watch, watching, draftOf } = await watchedScene()
  const handle = fs.openSync(at('AGENTS.md'), 'a')
  await signFile('AGENTS.md', 'newer')
  await soon(() => read('AGENTS.md')).toBe('newer')
  await watching.stop()
  fs.writeSync(handle, 'Late.')
  fs.closeSync(handle)
  await watch(['AGENTS.md'])
  await draftOf(`${SIGNED}Late.`)
})

test('a replaced file is deleted after a quiet minute, unless a program still has it open', async () => {
  const skipSeconds = hurryMinutes()
  const { at, read, signFile, env, agent } = await watchedScene()
  const aside = `${filesFolderOf(env.COUNTERSIGN_STATE_DIR, agent.pubkey)}/aside`
  const kept = () => fs.readdirSync(aside).filter((name) => name.endsWith('.old'))
  const handle = fs.openSync(at('AGENTS.md'), 'a')
  for (const text of ['second', 'third']) {
    await signFile('AGENTS.md', text)
    await soon(() => read('AGENTS.md')).toBe(text)
  }
  expect(kept()).toHaveLength(2)
  await soon(() => (skipSeconds(1), kept())).toHaveLength(1)
  expect(fs.readFileSync(`${aside}/${kept()[0]}`, 'utf8')).toBe(SIGNED)
  fs.closeSync(handle)
  await soon(() => (skipSeconds(1), kept())).toEqual([])
})

test('a late write that is too large for a draft is still saved', async () => {
  const { at, draftOf, watching, copies, copyTexts } = await watchedScene()
  const handle = fs.openSync(at('AGENTS.md'), 'w')
  fs.writeSync(handle, 'x')
  await draftOf('x')
  fs.writeSync(handle, 'x'.repeat(70_000))
  fs.closeSync(handle)
  await watching.stop()
  expect([copies()[0].status, copyTexts()[0].length]).toEqual(['unsendable', 70_001])
})

test('an edit that cannot be saved is left where it is', async () => {
  const { write, read, watching } = await watchedScene()
  before((name, to) => name === 'writeFileSync' && String(to).includes('/held/'), failWith('ENOSPC'), { isOnce: false })
  write('AGENTS.md', 'edit')
  await soon(watching.warnings).toContain('ENOSPC')
  expect(read('AGENTS.md')).toBe('edit')
})

test.each([
  ['the state folder is on another disk', 'EXDEV', (name, _, to) => name === 'renameSync' && /aside.*old$/.test(to)],
  ['the disk has no hard links', 'EPERM', (name) => name === 'linkSync'],
])('an edit is held, and nothing is left behind, when %s', async (_, code, matches) => {
  const { write, read, folder, watching, draftOf } = await watchedScene(['.'])
  before(matches, failWith(code), { isOnce: false })
  write('AGENTS.md', 'edit')
  await draftOf('edit')
  await watching.stop()
  expect([read('AGENTS.md'), fs.readdirSync(folder).sort()]).toEqual([SIGNED, ['.git', 'AGENTS.md']])
})

/** Loaded before the command. It kills the process just before its Nth change to a folder, from the first copy on. */
const KILLER = `
const fs = require('node:fs')
let left
for (const name of ['renameSync', 'linkSync']) {
  const real = fs[name]
  fs[name] = (...args) => {
    if (String(args[1]).includes('/held/')) left ??= Number(process.env.KILL_AT)
    if (left !== undefined && left-- === 0) process.kill(process.pid, 'SIGKILL')
    return real(...args)
  }
}`

// The steps: the copy, its record, the swap's record, moving aside, putting in, the file's record, the draft's status.
test.each([0, 1, 2, 3, 4, 5, 6])('a kill at step %i loses nothing, and makes one draft', async (step) => {
  const { write, read, folder, signFile, watch, command, drafts, copies, copyTexts } = await scene()
  await signFile('AGENTS.md', SIGNED)
  await (await watch(['AGENTS.md'])).stop()
  write('AGENTS.md', 'edit')
  await signFile('AGENTS.md', 'newer')
  const killed = command(['watch', 'AGENTS.md'], { ...preloading(KILLER), KILL_AT: String(step) })
  await killed.exited
  expect(killed.child.signalCode).toBe('SIGKILL')

  const { stop } = await watch(['AGENTS.md'])
  await soon(copies).toMatchObject([{ status: 'pending' }])
  await stop()
  expect([read('AGENTS.md'), copyTexts(), drafts().map(({ content }) => content)]).toEqual([
    'newer',
    ['edit'],
    ['edit'],
  ])
  expect(fs.readdirSync(folder).sort()).toEqual(['.git', 'AGENTS.md'])
})
