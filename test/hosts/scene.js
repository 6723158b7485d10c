// A project folder, an agent that watches it, and an owner who answers with signed events.
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { createAgent } from '../../agent/core/index'
import { heldCopies, watchFiles } from '../../agent/files/index'
import { encodeInvite } from '../../shared/protocol/control/invite'
import { sealNote } from '../../shared/protocol/control/notes'
import { signerOf } from '../../shared/protocol/events/signer'
import { COMMAND, HOST_NODE, launch, newFolder, variablesOf } from '../cli/command'
import { newAgent, newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'

export const soon = (probe) => expect.poll(probe, { timeout: 30_000, interval: 10 })

export const inviteFor = ({ secretKey, authTag }, relay) =>
  encodeInvite({ relay: relay.url, name: 'Ada', secretKey, authTag })

/** The variables with which Node runs this code before the command. */
export function preloading(code) {
  const file = join(newFolder(), 'first.cjs')
  writeFileSync(file, code)
  return { NODE_OPTIONS: `--require ${file}` }
}

/** A Git repository's folder, so that its files are signed as `<name>/...`. */
export function newProject(name = 'orchard') {
  const folder = join(realpathSync(newFolder()), name)
  mkdirSync(join(folder, '.git'), { recursive: true })
  const at = (path) => join(folder, path)
  function write(path, content, options) {
    mkdirSync(dirname(at(path)), { recursive: true })
    writeFileSync(at(path), content, options)
  }
  function read(path) {
    try {
      return readFileSync(at(path), 'utf8')
    } catch (error) {
      if (error.code === 'ENOENT') return null
      throw error
    }
  }
  return { folder, at, write, read, has: (path) => existsSync(at(path)) }
}

export async function scene() {
  const relay = await startTestRelay()
  const owner = newOwner()
  const agent = newAgent(owner)
  relay.own(agent)
  const env = variablesOf(agent, relay.url)
  const project = newProject()
  const options = { relay: relay.url, secretKey: agent.secretKey, authTag: agent.authTag, onWarning: () => undefined }
  const sdk = (changes) => createAgent({ ...options, stateDir: env.COUNTERSIGN_STATE_DIR, ...changes })

  let order = Math.floor(Date.now() / 1000)
  const opened = new Map()
  /** Every draft that reached the relay, oldest first. */
  const drafts = () =>
    relay.stored(44300).map((event) => {
      if (!opened.has(event.id)) opened.set(event.id, agent.open(event))
      return { ...opened.get(event.id), ...opened.get(event.id).request, event }
    })
  async function draftOf(content) {
    await soon(() => drafts().map((draft) => draft.content)).toContain(content)
    return drafts().findLast((draft) => draft.content === content)
  }
  const decide = (draft, status, more) =>
    relay.publish(owner, agent.answer(draft.event, status, { order: ++order, ...more }))
  const accept = (draft, content = draft.content) =>
    decide(draft, 'accepted', { applied: { path: draft.path, content } })
  const sign = (applied) => relay.publish(owner, agent.ownChange(applied, { order: ++order }))

  /** Watches in this process. It resolves once every file has been looked at. */
  async function watch(paths, { agent: watcher = sdk(), ...more } = {}) {
    const events = []
    const stopping = new AbortController()
    const onEvent = (event) => events.push(event)
    const ended = watchFiles(watcher, { paths, cwd: project.folder, onEvent, signal: stopping.signal, ...more })
    const stop = () => (stopping.abort(), ended)
    onTestFinished(() => stop().catch(() => undefined))
    await Promise.race([ended, soon(() => events.some(({ type }) => type === 'watching')).toBe(true)])
    const ofType = (type) => events.filter((event) => event.type === type)
    return {
      ofType,
      warnings: () =>
        ofType('warning')
          .map(({ message }) => message)
          .join('\n'),
      stop,
      ended,
    }
  }

  return {
    ...project,
    relay,
    agent,
    env,
    sdk,
    drafts,
    draftOf,
    decide,
    accept,
    sign,
    watch,
    signFile: (path, content) => sign({ path: `orchard/${path}`, content }),
    signSettings: (settings) => sign({ agentName: 'Ada', ...settings }),
    revoke: () =>
      relay.publish(owner, sealNote({ fact: 'revoked', agent: agent.pubkey, order: ++order }, signerOf(owner))),
    copies: () => heldCopies(sdk()),
    copyTexts: () => heldCopies(sdk()).flatMap(({ savedAt }) => (savedAt ? readFileSync(savedAt, 'utf8') : [])),
    command: (args, moreEnv) =>
      launch(HOST_NODE, [COMMAND, ...args], { env: { ...env, ...moreEnv }, cwd: project.folder }),
  }
}

export const SIGNED = 'Be brief.\n'

/** AGENTS.md is signed, in place and watched. */
export async function watchedScene(paths = ['AGENTS.md'], options) {
  const made = await scene()
  await made.signFile('AGENTS.md', SIGNED)
  made.write('AGENTS.md', SIGNED)
  return { ...made, watching: await made.watch(paths, options) }
}
