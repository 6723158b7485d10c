// Adding an agent, changing it and looking through its versions, from both ends.
import assert from 'node:assert/strict'
import { createAgent } from '../../../agent'
import { UNDO_MS } from '../../../electron/engine/store/decision'
import { connectMcp } from '../../../test/hosts/mcp-client.js'
import { scratchFolder } from '../../../test/support/desktop.js'
import type { Bench } from '../bench'
import type { Fleet } from '../fleet'
import { COMMAND, HOST_NODE, run, withNewRelay } from '../processes'
import { profiled } from '../profile'
import { medianTime, timed, whole } from '../report'
import { click, goTo, press, responseTime, sight, UNDO, UP_TO_DATE, waitFor, watchFor } from '../screen'
import { seatOf } from '../seat'
import { newPrompt } from '../texts'
import { withNewProfile, type CountedWindow } from '../window'

type Note = (what: string, ms: number) => void

const RUNS = 5
const PATIENCE_MS = 60_000
const PAGE = '.agent-page'
const VERSION_ROW = '[role=listbox][aria-label=Versions] [role=option]'

const textbox = (app: CountedWindow, name: string) => app.page.getByRole('textbox', { name, exact: true })
const showTab = (app: CountedWindow, name: string) => (): Promise<void> => app.page.getByRole('tab', { name }).click()

/** Waits until this agent reads a prompt that holds the text, and gives the system's time then. */
async function promptArrives(agent: ReturnType<typeof createAgent>, text: string): Promise<number> {
  for await (const { systemPrompt } of agent.watchConfiguration({ signal: AbortSignal.timeout(PATIENCE_MS) }))
    if (systemPrompt?.includes(text)) return Date.now()
  throw new Error('The prompt never reached its agent.')
}

async function timeVersions(app: CountedWindow, note: Note): Promise<void> {
  note('Open an agent', await responseTime(app, goTo(app, 'Agents'), sight(`${PAGE} .diff-body`)))
  const card = (title: string) => sight('.version-card:has(.diff-body) h3', title)
  note('Versions', await responseTime(app, showTab(app, 'Versions'), sight(VERSION_ROW), card('')))
  note('Blame', await responseTime(app, showTab(app, 'Blame'), sight('.blame-note')))
  await showTab(app, 'Versions')()
  await app.page.getByRole('listbox', { name: 'Versions' }).focus()
  note('Compare the first version with the last', await responseTime(app, press(app, 'End'), card('^Version 1$')))
}

async function timeChanges(app: CountedWindow, fleet: Fleet, note: Note): Promise<void> {
  note(
    'Restore, until its diff shows',
    await responseTime(app, click(app, 'Restore'), sight('.sign-bar'), sight(`${PAGE} ins`)),
  )
  await app.button('Cancel').click()

  await showTab(app, 'Settings')()
  note('Own change: open the editor', await responseTime(app, click(app, 'Edit'), sight(`${PAGE} .text-editor`)))
  await textbox(app, 'Prompt').press('Control+Home')
  await app.page.keyboard.type('Zebr')
  await waitFor(app, sight(`${PAGE} ins`, 'Zebr'))
  note(
    'Own change: a keystroke, until the diff has it',
    await responseTime(app, press(app, 'a'), sight(`${PAGE} ins`, 'Zebra')),
  )

  const { agent } = seatOf(fleet, 0)
  await agent.signed()
  const saved = await watchFor(app, UNDO)
  await app.button('Sign').click()
  const { inputAt, paintedAt } = await saved()
  note('Own change: Sign, until it is saved', paintedAt - inputAt)
  note('Own change: from the end of the undo to the agent', (await promptArrives(agent, 'Zebra')) - inputAt - UNDO_MS)
}

async function timeJoining(app: CountedWindow, note: Note): Promise<void> {
  await app.button('Add agent').click()
  await textbox(app, 'Name').fill('Newcomer')
  note('Create an invite', await responseTime(app, click(app, 'Create invite'), sight('.invite-field')))
  const invite = await textbox(app, 'Invite').inputValue()
  const joined = await watchFor(app, sight('[role=dialog]', 'It has joined'))
  // The invite names the relay, and no variable of the caller's may name another.
  const unset = { BUZZ_RELAY_URL: undefined, BUZZ_PRIVATE_KEY: undefined, BUZZ_AUTH_TAG: undefined }
  const env = { ...unset, COUNTERSIGN_STATE_DIR: scratchFolder() }
  const startedAt = Date.now()
  const joining = run(HOST_NODE, [COMMAND, 'join'], env, invite)
  const [{ paintedAt }] = await Promise.all([joined(), joining])
  note('`countersign join`, until the window says so', paintedAt - startedAt)
}

async function timeAgentSide(fleet: Fleet, note: Note): Promise<void> {
  const { agent, env, command, newcomer } = seatOf(fleet, 0)
  note('SDK: all that is signed, no journal', await timed(() => newcomer().signed()))
  await agent.signed()
  note('SDK: all that is signed', await medianTime(RUNS, () => agent.signed()))
  note('`countersign status`', await medianTime(RUNS, () => command(['status'])))
  note('`countersign run`, to its end', await medianTime(RUNS, () => command(['run', '--', 'true'])))
  note('`countersign propose`', await medianTime(RUNS, (index) => command(['propose', '--model', `model-${index}`])))
  note('SDK: propose', await medianTime(RUNS, () => agent.propose({ systemPrompt: newPrompt(2000) })))
  const file = (index: number) => ({ path: `skills/${index}.md`, content: newPrompt(50_000) })
  note('SDK: propose a 50 KB file', await medianTime(RUNS, (index) => agent.proposeFile(file(index))))

  const { client, call } = await connectMcp({ command: HOST_NODE, args: [COMMAND, 'mcp'], env })
  const calls = {
    get_settings: () => ({}),
    list_drafts: () => ({}),
    propose_change: () => ({ system_prompt: newPrompt(2000), why: 'To be timed' }),
  }
  try {
    for (const [name, argumentsFor] of Object.entries(calls)) {
      const answers = async () =>
        assert.equal(((await call(name, argumentsFor())) as { error?: string }).error, undefined)
      note(`MCP: \`${name}\``, await medianTime(RUNS, answers))
    }
  } finally {
    await client.close()
  }
}

async function oneAgent({ report, veteran }: Bench, versions: number): Promise<void> {
  const fleet = await veteran(versions)
  const note: Note = (what, ms) => report.timing(what, `${whole(versions)} versions`, ms)
  await fleet.withConsole(async (app) => {
    await profiled(app, `versions-${versions}`, () => timeVersions(app, note))
    await profiled(app, `changes-${versions}`, () => timeChanges(app, fleet, note))
    await timeJoining(app, note)
  })
  await timeAgentSide(fleet, note)
}

/** Every agent moves to a relay that holds nothing. The time includes their own work, which is done on this thread. */
async function resupplying({ report, fleet: fleetOf }: Bench, agents: number): Promise<void> {
  const fleet = await fleetOf({ agents, drafts: agents * 10, pending: agents })
  const ms = await withNewRelay((relay) =>
    withNewProfile(async (app) => {
      await fleet.syncInto(app)
      await goTo(app, 'Settings')()
      await app.field('Relay URL').fill(relay)
      await app.button('Add relay').click()
      await waitFor(app, sight('[aria-label="Your relays"]', relay), UP_TO_DATE)
      const arrivals = () =>
        fleet.agents.map(({ keys: { secretKey, authTag }, prompt }) =>
          promptArrives(createAgent({ relay, secretKey, authTag, stateDir: false }), prompt),
        )
      return profiled(app, `resupply-${agents}`, () => timed(() => Promise.all(arrivals())))
    }),
  )
  report.timing('A new relay, until every agent on it has its settings', `${whole(agents)} agents`, ms)
}

export async function control(bench: Bench): Promise<void> {
  for (const versions of new Set([10, bench.scaled(200, 20), bench.scaled(2000, 20)]))
    await bench.attempt(`control, ${versions} versions`, () => oneAgent(bench, versions))
  for (const agents of new Set([3, 30, bench.scaled(300, 30)]))
    await bench.attempt(`control, a new relay for ${agents} agents`, () => resupplying(bench, agents))
}
