// The real command under random edits, verdicts, outages and kills. A seed gives the same steps, though not the same
// timing. Set COUNTERSIGN_TEST_SEEDS=1,2,3 to try others.
import { closeSync, openSync, renameSync, rmSync, writeSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { scene, soon } from './scene'

const SEEDS = (process.env.COUNTERSIGN_TEST_SEEDS ?? '1,2').split(',').map(Number)
const FILES = ['AGENTS.md', 'skills/a.md', 'skills/deep/b.md', 'skills/new.md']
const KINDS = [
  'write',
  'write',
  'rename',
  'slow',
  'delete',
  'accept',
  'accept',
  'amend',
  'decline',
  'own',
  'relay',
  'kill',
]

const steps = fc.record({
  kind: fc.constantFrom(...KINDS),
  path: fc.constantFrom(...FILES),
  pick: fc.nat(100),
  pauseMs: fc.integer({ min: 0, max: 90 }),
})

test.each(
  SEEDS.flatMap((seed) => [
    [seed, []],
    [seed, ['--after']],
  ]),
)('no edit is lost and each file ends as signed: seed %i %j', { timeout: 180_000 }, async (seed, flags) => {
  const world = await scene()
  const { relay, at, write, read, drafts, copies } = world
  const signed = Object.fromEntries(FILES.map((path) => [path, path.endsWith('new.md') ? null : `${path}\n`]))
  for (const path of FILES) if (signed[path]) await world.signFile(path, signed[path])
  const start = () => world.command(['watch', 'AGENTS.md', 'skills', ...flags])
  let watcher = start()
  await watcher.printed(/Watching/)

  let isRelayUp = true
  const edits = []
  const answered = new Set()
  const pending = () => {
    const withdrawn = relay.stored(5).flatMap(({ tags }) => tags.map(([, id]) => id))
    return drafts().filter(({ event }) => !answered.has(event.id) && !withdrawn.includes(event.id))
  }
  async function answer(draft, content) {
    if (!draft || !isRelayUp) return
    await (content === undefined ? world.decide(draft, 'declined') : world.accept(draft, content))
    answered.add(draft.event.id)
    if (content !== undefined) signed[draft.path.replace('orchard/', '')] = content
  }
  /** The test must not destroy an edit itself, by writing over one that has not been saved yet. */
  function isFree(path) {
    const text = read(path)
    return !edits.includes(text) || world.copyTexts().includes(text)
  }
  const edit = (act) => async (step, text) => {
    if (!isFree(step.path)) return
    await act(step, text)
    if (step.kind !== 'delete') edits.push(text)
  }
  const oneOf = ({ pick }) => pending()[pick % pending().length]

  const ACTS = {
    write: edit(({ path }, text) => write(path, text)),
    rename: edit(({ path }, text) => (write(`${path}.tmp`, text), renameSync(at(`${path}.tmp`), at(path)))),
    slow: edit(async ({ path, pick }, text) => {
      const handle = openSync(at(path), 'w')
      writeSync(handle, text.slice(0, 9))
      await sleep(pick * 2)
      writeSync(handle, text.slice(9))
      closeSync(handle)
    }),
    delete: edit(({ path }) => rmSync(at(path), { force: true })),
    accept: (step) => answer(oneOf(step), oneOf(step)?.content),
    amend: (step, text) => answer(oneOf(step), `Amended: ${text}`),
    decline: (step) => answer(oneOf(step)),
    own: async ({ path }, text) => isRelayUp && world.signFile(path, (signed[path] = `The owner's: ${text}`)),
    relay: async ({ pick }) => {
      if (isRelayUp && pick % 2) return
      await (isRelayUp ? relay.stop() : relay.start())
      isRelayUp = !isRelayUp
    },
    kill: async ({ pick }) => {
      watcher.signalGroup('SIGKILL')
      await watcher.exited
      watcher = start()
      if (pick % 3) await watcher.printed(/Watching/)
    },
  }
  for (const [index, step] of fc.sample(steps, { seed, numRuns: 80, unbiased: true }).entries()) {
    await ACTS[step.kind](step, `Edit ${index} of ${step.path}\r\n`)
    await sleep(step.pauseMs)
  }

  // A fresh start spares the wait for the next reconnection.
  if (!isRelayUp) await ACTS.relay({})
  await ACTS.kill({ pick: 1 })
  const unseenByOwner = () => {
    const sent = drafts().map(({ content }) => content)
    return edits.filter((text) => !sent.includes(text))
  }
  await soon(async () => {
    for (const draft of pending()) await answer(draft)
    const undecided = copies().filter(({ status }) => status === 'unsent' || status === 'pending')
    return { undecided, unseen: unseenByOwner(), files: Object.fromEntries(FILES.map((path) => [path, read(path)])) }
  }).toEqual({ undecided: [], unseen: [], files: signed })
  expect(edits.length).toBeGreaterThan(5)
  expect(world.copyTexts()).toEqual(expect.arrayContaining(edits))
})
