import { linkSync, lstatSync, mkdirSync, readdirSync, readlinkSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { writeFileSync } from 'node:fs'
import { join, resolve, sep } from 'node:path'
import fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { locationIn, nameIn } from '../../agent/files/projects'
import { MOST_FILES } from '../../agent/files/watcher'
import { newFolder } from '../cli/command'
import { newProject, scene, SIGNED, soon, watchedScene } from './scene'

describe('the signed name', () => {
  test('is the same from any folder, in any spelling, and on another computer', async () => {
    const { write, at, watch, draftOf, drafts, accept, sdk } = await scene()
    write('docs/AGENTS.md', SIGNED)
    await (await watch(['../docs/./AGENTS.md'], { cwd: at('docs') })).stop()
    const { stop } = await watch([at('docs'), '**/*.md'])
    await accept(await draftOf(SIGNED), 'Signed')
    await stop()
    expect(drafts()).toMatchObject([{ path: 'orchard/docs/AGENTS.md' }])

    const elsewhere = newProject('orchard')
    await watch(['docs'], { cwd: elsewhere.folder, agent: sdk({ stateDir: newFolder() }) })
    expect(elsewhere.read('docs/AGENTS.md')).toBe('Signed')
  })

  test('keeps two projects apart, and refuses two with one name until one is renamed', async () => {
    const { read, watch, draftOf } = await watchedScene()
    const [other, twin] = [newProject('vineyard'), newProject('orchard')]
    other.write('AGENTS.md', 'other')
    twin.write('AGENTS.md', 'twin')
    await watch(['AGENTS.md'], { cwd: other.folder })
    expect(await draftOf('other')).toMatchObject({ path: 'vineyard/AGENTS.md' })

    await expect(watch(['AGENTS.md'], { cwd: twin.folder })).rejects.toThrow('--project')
    await expect(watch(['AGENTS.md'], { cwd: twin.folder, project: '../up' })).rejects.toThrow("project's name")
    await (await watch(['AGENTS.md'], { cwd: twin.folder, project: ' west orchard ' })).stop()
    await watch(['AGENTS.md'], { cwd: twin.folder })
    expect(await draftOf('twin')).toMatchObject({ path: 'west orchard/AGENTS.md' })
    expect([read('AGENTS.md'), other.read('AGENTS.md'), twin.read('AGENTS.md')]).toEqual([SIGNED, 'other', 'twin'])
  })

  test('starts with ~ in the home folder, and survives a later `git init`', async () => {
    const { watch, draftOf, accept } = await scene()
    const home = newProject('someone')
    vi.stubEnv('HOME', home.folder)
    onTestFinished(() => vi.unstubAllEnvs())
    home.write('notes/MEMORY.md', 'first')
    const { stop } = await watch(['~/notes/*.md'])
    const draft = await draftOf('first')
    expect(draft.path).toBe('~/notes/MEMORY.md')
    await stop()
    await accept(draft, 'signed')
    mkdirSync(home.at('notes/.git'))
    await watch(['~/notes/*.md'])
    expect(home.read('notes/MEMORY.md')).toBe('signed')
  })

  test('never leads out of its project', () => {
    const project = { root: resolve('/projects/orchard'), prefix: 'orchard' }
    const step = fc.constantFrom('..', '.', '', 'a', 'orchard', '~', '\0', '..\\', '...')
    fc.assert(
      fc.property(fc.array(step, { maxLength: 6 }), (steps) => {
        const name = ['orchard', ...steps].join('/')
        const location = locationIn(project, name)
        return !location || (location.startsWith(project.root + sep) && nameIn(project, location) === name)
      }),
      { seed: 15, numRuns: 500 },
    )
  })
})

describe('only what was named is touched', () => {
  test('signed files outside it are not written', async () => {
    const { folder, at, read, watch, sign, signFile } = await scene()
    const outside = newProject('outside')
    mkdirSync(at('skills'))
    symlinkSync(outside.folder, at('skills/door'))
    const { warnings } = await watch(['skills', '*.md'])
    const strays = ['../escape.md', 'skills/../run.sh', 'run.sh', 'docs/a.md', 'skills/door/a.md', 'skills/.git/config']
    for (const path of strays) await signFile(path, 'stray')
    for (const path of [outside.at('a.md'), 'outside/a.md', 'a.md', '__proto__']) await sign({ path, content: 'stray' })
    await signFile('last.md', 'last')
    await soon(() => read('last.md')).toBe('last')
    expect(readdirSync(join(folder, '..'))).toEqual(['orchard'])
    expect([readdirSync(folder).sort(), readdirSync(at('skills'))]).toEqual([['.git', 'last.md', 'skills'], ['door']])
    expect(readdirSync(outside.folder)).toEqual(['.git'])
    expect(warnings()).toContain('orchard/skills/door is a link that leaves the watched paths')
  })

  test("globs match as in a shell, and the state folder and other programs' folders are left out", async () => {
    const { write, at, watch, drafts, sdk } = await scene()
    const wanted = ['.rules/a.mdc', '.rules/deep/b.mdc', '[id].md', 'agents/ada/SOUL.md', 'all/x.md', 'one/x/y.md']
    const unwanted = ['.rules/c.md', 'i.md', 'agents/SOUL.md', 'all/node_modules/x.md', 'all/state/key', 'three/x/y.md']
    for (const path of [...wanted, ...unwanted]) write(path, path)
    const paths = ['.rules/**/*.mdc', '[id].md', 'agents/*/SOUL.md', 'all/', '{one/x,two/x}/*.md']
    const { ofType } = await watch(paths, { agent: sdk({ stateDir: at('all/state') }) })
    expect(ofType('watching')).toMatchObject([{ count: wanted.length }])
    await soon(() =>
      drafts()
        .map(({ content }) => content)
        .sort(),
    ).toEqual(wanted)
  })

  test("a shell's `*` brings in no other program's folder, and a name that is not UTF-8 is reported", async () => {
    const { write, at, watch, copies } = await scene()
    for (const path of ['.git/HEAD', 'node_modules/a/README.md', '.git/hooks/pre-push', 'skills/a.md'])
      write(path, path)
    writeFileSync(Buffer.concat([Buffer.from(at('skills/caf')), Buffer.from([0xe9])]), 'Latin-1')
    const { warnings } = await watch(['.git', 'node_modules', 'skills', '.git/hooks'])
    expect(
      copies()
        .map(({ path }) => path)
        .sort(),
    ).toEqual(['orchard/.git/hooks/pre-push', 'orchard/skills/a.md'])
    expect(warnings()).toMatch(/caf\uFFFD is left alone: its name is not UTF-8[^]*node_modules is left out/)
  })

  test('a path that makes no sense is refused', async () => {
    const { watch, at } = await scene()
    symlinkSync('nowhere', at('dangling'))
    await expect(watch([' '])).rejects.toThrow('Name a file')
    await expect(watch(['!*.md'])).rejects.toThrow('every other file')
    await expect(watch(['dangling'])).rejects.toThrow('does not exist')
  })

  test('too many files are refused before any is sent', async () => {
    const { watch, write, at, copies } = await scene()
    write('many/first', '')
    for (let count = 0; count < MOST_FILES; count++) linkSync(at('many/first'), at(`many/${count}.md`))
    await expect(watch(['many'])).rejects.toThrow('over 10,000 files')
    expect(copies()).toEqual([])
  })
})

describe('links', () => {
  test.each([[['CLAUDE.md']], [['CLAUDE.md', 'AGENTS.md']], [['.']]])(
    'CLAUDE.md -> AGENTS.md is one file, and stays a link, when %j is watched',
    async (paths) => {
      const { write, read, at, watch, signFile, draftOf, drafts } = await scene()
      await signFile('AGENTS.md', SIGNED)
      write('AGENTS.md', SIGNED)
      symlinkSync('AGENTS.md', at('CLAUDE.md'))
      await watch(paths)
      write('CLAUDE.md', 'through the link')
      await draftOf('through the link')
      write('save.tmp', 'over the link')
      renameSync(at('save.tmp'), at('CLAUDE.md'))
      await draftOf('over the link')
      expect([readlinkSync(at('CLAUDE.md')), read('CLAUDE.md')]).toEqual(['AGENTS.md', SIGNED])
      rmSync(at('CLAUDE.md'))
      await soon(() => read('CLAUDE.md')).toBe(SIGNED)
      expect(drafts().map(({ path }) => path)).toEqual(['orchard/AGENTS.md', 'orchard/AGENTS.md'])
    },
  )

  test('a signed file that becomes a link is put back, and what it pointed to is neither read nor written', async () => {
    const { at, read, watch, watching, drafts } = await watchedScene()
    const outside = newProject('outside')
    outside.write('private.md', 'private')
    function swapForLink() {
      rmSync(at('AGENTS.md'))
      symlinkSync(outside.at('private.md'), at('AGENTS.md'))
    }
    swapForLink()
    await soon(() => read('AGENTS.md')).toBe(SIGNED)
    await watching.stop()
    swapForLink()
    const again = await watch(['AGENTS.md'])
    expect([lstatSync(at('AGENTS.md')).isFile(), read('AGENTS.md')]).toEqual([true, SIGNED])
    expect([outside.read('private.md'), drafts(), again.ofType('proposed')]).toEqual(['private', [], []])
  })
})

test('polling finds an edit that the folder does not announce', async () => {
  const { at, read, draftOf } = await watchedScene(['AGENTS.md'], { pollMs: 50 })
  // A write through another of a file's names is announced only in that name's folder.
  const elsewhere = newProject('elsewhere')
  linkSync(at('AGENTS.md'), elsewhere.at('same.md'))
  elsewhere.write('same.md', 'unannounced')
  await draftOf('unannounced')
  expect(read('AGENTS.md')).toBe(SIGNED)
})

test('a second watcher leaves a file to the first, and takes over when that stops', async () => {
  const { write, read, watch, watching: first, draftOf, drafts, accept } = await watchedScene()
  const second = await watch(['*.md'])
  expect(second.warnings()).toContain('already watches')
  write('AGENTS.md', 'one')
  const draft = await draftOf('one')
  write('NOTES.md', 'notes')
  await draftOf('notes')
  expect(second.ofType('held').map(({ path }) => path)).toEqual(['orchard/NOTES.md'])

  await first.stop()
  write('AGENTS.md', 'two')
  await draftOf('two')
  await accept(draft)
  await soon(() => read('AGENTS.md')).toBe('one')
  expect(drafts()).toHaveLength(3)
})
