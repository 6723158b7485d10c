// The console's engine without its window: real SQLite and real sockets, with the checks run on this thread.
import { randomUUID } from 'node:crypto'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, vi } from 'vitest'
import { Engine } from '../../electron/engine/engine'
import { doCurveJob } from '../../electron/engine/ingest/curve-work'
import { checkBlock } from '../../shared/node/archive/lines'
import { patchDecisions, patchQueue } from '../../shared/api/patches'
import { signerOf } from '../../shared/protocol/events/signer'
import { network } from '../../shared/node/relay/network'

/** POLL_MS shortens the wait, for seeing a failure sooner. */
export const eventually = (probe) =>
  expect.poll(probe, { timeout: Number(process.env.POLL_MS ?? 40_000), interval: 20 })

const onThisThread = (work, delayMs) => ({
  capacity: 2,
  run: (job) => new Promise((resolve) => setTimeout(() => resolve(work(job)), delayMs?.())),
  release() {},
})

export class TestConsole {
  folder = mkdtempSync(join(tmpdir(), 'countersign-engine-'))
  /** The latest value of each topic, and every value of each. */
  latest = {}
  published = []
  crashes = []
  /** Gives how long each job of checks takes. */
  checkDelayMs
  /** Without one, each launch counts as a new build, and so works out the queue from the stored events. */
  build

  constructor(owner, urls, transport = network) {
    Object.assign(this, { owner, urls, transport })
  }

  get databasePath() {
    return join(this.folder, `console-${this.owner.pubkey}.sqlite`)
  }

  /** Opens the database, and reaches no relay yet. */
  launch() {
    const publish = (message, sent) => {
      const name = message.replace(/Patch$/, '')
      const patch = { queuePatch: patchQueue, decisionsPatch: patchDecisions }[message]
      this.latest[name] = patch ? patch(this.latest[name], structuredClone(sent)) : structuredClone(sent)
      this.published.push({ name, value: this.latest[name] })
    }
    const onCrash = (error) => this.crashes.push(error)
    const threads = {
      threadsFor: (owner) => onThisThread(doCurveJob.bind(null, signerOf(owner)), this.checkDelayMs),
      archiveThreads: onThisThread(checkBlock),
    }
    this.engine = new Engine({
      transport: this.transport,
      ...threads,
      publish,
      onCrash,
      build: this.build ?? randomUUID(),
    })
    return this.call('open', { folder: this.folder, secretKey: this.owner.secretKey.slice() })
  }

  async open() {
    const opened = await this.launch()
    await this.call('setRelays', { urls: this.urls })
    return opened
  }

  call = (name, args = {}) => this.engine.call(name, args)
  close = () => this.call('close')
  valuesOf = (topic) => this.published.filter(({ name }) => name === topic).map(({ value }) => value)
  pendingIds = () => this.latest.queue.rows.flatMap(({ id, older }) => [id, ...older]).sort()
  decisionOn = (draft) => this.latest.decisions.find(({ draftId }) => draftId === draft.id)
  review = (draft, choice) => this.call('review', { id: draft.id, ...choice })

  async restart() {
    await this.close()
    return this.open()
  }

  /** Waits for "Up to date" with exactly these drafts pending. */
  async settles(...drafts) {
    const pending = drafts
      .flat()
      .map(({ id }) => id)
      .sort()
    await eventually(() => [this.latest.sync.phase, this.pendingIds()]).toEqual(['up-to-date', pending])
  }

  /** Reviews a draft and decides on what the review showed, as the window does. */
  async decide(draft, verdict, { reason = '', confirmed = false, comments, ...choice } = {}) {
    const { basis, older } = await this.review(draft, choice)
    const drafts = [{ id: draft.id, ...choice, basis, older: older.map(({ id }) => id) }]
    return this.call('decide', { verdict, reason, comments, confirmed, drafts })
  }

  /** Moves the clock on, for the rest of the test, past the time to undo unless told otherwise. */
  async skipAhead(seconds = 5.1) {
    if (!vi.isMockFunction(Date.now)) onTestFinished(() => vi.restoreAllMocks())
    const offset = Date.now() - (performance.timeOrigin + performance.now()) + seconds * 1000
    vi.spyOn(Date, 'now').mockImplementation(() => Math.floor(performance.timeOrigin + performance.now() + offset))
    await this.call('wake')
  }

  async reaches(draft, state) {
    await eventually(() => this.decisionOn(draft)?.state).toBe(state)
    return this.decisionOn(draft)
  }

  async dispose() {
    await this.close()
    rmSync(this.folder, { recursive: true, force: true })
    expect(this.crashes).toEqual([])
  }
}

/** An open console that is removed when the test ends. A relay is anything with a `url`. */
export async function openConsole(owner, ...relays) {
  const opened = new TestConsole(
    owner,
    relays.map(({ url }) => url),
  )
  onTestFinished(() => opened.dispose())
  expect(await opened.open()).toEqual({ ok: true, value: null })
  return opened
}
