import assert from 'node:assert/strict'
import { command, startBot, type BotCommand } from '../../../agent'
import { parseInvocation, parseManifest, serialiseManifest } from '../../../shared/protocol/commands'
import { scratchFolder } from '../../../test/support/desktop.js'
import type { Bench } from '../bench'
import { median, repeat, timed, type Report } from '../report'
import { goTo, press, responseTime, sight, waitFor } from '../screen'

const RUNS = 5
const CALLS = 2000
const MENU = '[role=listbox][aria-label=Commands]'

function commandsOf(count: number): BotCommand[] {
  let runs = 0
  const args = [
    { name: 'target', type: 'choice', choices: ['staging', 'production'], required: true },
    { name: 'amount', type: 'int', required: true },
    { name: 'note', type: 'string' },
  ] as const
  const task = (_: unknown, index: number): BotCommand =>
    command({ name: `task-${index}`, description: `Runs task ${index} on a target`, args, run: () => 'Done' })
  return [command({ name: 'ping', run: () => `Pong ${++runs}.` }), ...Array.from({ length: count - 1 }, task)]
}

async function timeLibrary(report: Report, commands: BotCommand[], size: string): Promise<void> {
  const written = serialiseManifest({ commands })
  assert.ok(written.ok)
  const text = `/${commands.at(-1)?.name} production 42 after the backup`
  const each = async (work: () => void): Promise<number> =>
    (await timed(() => Array.from({ length: CALLS }, work))) / CALLS
  report.timing('Library: parse a manifest', size, await each(() => assert.ok(parseManifest(written.content).ok)))
  const parse = (): void => assert.equal(parseInvocation(written.manifest, text).kind, 'ok')
  report.timing('Library: parse a command', size, await each(parse))
}

/** One bot with a few commands, and one with as many as a manifest may have. */
export async function commands({ report, small }: Bench): Promise<void> {
  const fleet = await small()
  for (const [index, count] of [4, 64].entries()) {
    const [offered, size] = [commandsOf(count), `${count} commands`]
    await timeLibrary(report, offered, size)
    const { name, secretKey, authTag } = fleet.agents[index]!.keys
    const options = { secretKey, authTag, relay: fleet.relayUrl, stateFolder: scratchFolder() }
    const bot = await startBot({ ...options, commands: offered })
    const measuring = fleet.withConsole(async (app) => {
      await goTo(app, 'Commands')()
      await app.page.getByRole('option', { name }).click()
      await waitFor(app, sight('[role=log]', `see ${count} commands`))
      const turns = await repeat(RUNS, async (run) => {
        await app.field('Message').focus()
        const open = await responseTime(app, press(app, '/'), sight(MENU, 'task-0'))
        const narrow = await responseTime(app, press(app, 'p'), sight(MENU, '^(?![^]*task-0)'))
        await app.page.keyboard.type('ing')
        const reply = await responseTime(app, press(app, 'Enter'), sight('[aria-label=Replies]', `Pong ${run + 1}\\.`))
        return { open, narrow, reply }
      })
      const typical = (key: keyof (typeof turns)[number]): number => median(turns.map((turn) => turn[key]))
      report.timing('Picker: open', size, typical('open'))
      report.timing('Picker: a keystroke', size, typical('narrow'))
      report.timing("Picker: from Enter to an SDK bot's reply, over NIP-17", size, typical('reply'))
    })
    await measuring.finally(bot.stop)
  }
}
