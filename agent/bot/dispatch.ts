import { DIRECT_MESSAGE_KIND, NOTE_KIND, type Message } from '../../shared/protocol/chat/messages'
import { isAddressedTo, parseInvocation } from '../../shared/protocol/commands'
import { PUBLISH_WINDOW_SECONDS, tagValue } from '../../shared/protocol/events/event'
import { npubOf } from '../../shared/protocol/events/keys'
import { counted } from '../../shared/protocol/base/text'
import { nowSeconds } from '../../shared/protocol/base/time'
import type { BotRequest } from './command'
import type { CommandClaims } from './claims'
import type { Replies } from './replies'
import type { BotSetup } from './setup'

/** For each sender but the owner. It also ends a loop of two bots that answer each other. */
const MOST_COMMANDS_A_MINUTE = 60

function requestOf({ id, pubkey, kind, tags }: Message, command: string): BotRequest {
  const transport = kind === DIRECT_MESSAGE_KIND ? 'direct' : kind === NOTE_KIND ? 'note' : 'channel'
  const channel = transport === 'channel' ? (tagValue({ tags }, 'h') ?? null) : null
  return { id, command, sender: pubkey, transport, channel }
}

/** An object is never turned into text: one that is returned by accident may hold secrets, and a channel is public. */
const hasText = (value: unknown): boolean => ['string', 'number', 'bigint', 'boolean'].includes(typeof value)

export class Dispatcher {
  readonly #used = new Map<string, number>()
  #minute = 0

  constructor(
    readonly setup: BotSetup,
    readonly claims: CommandClaims,
    readonly replies: Replies,
    readonly signal: AbortSignal,
  ) {}

  /** With `mayHaveRun`, the command is only recorded. */
  async dispatch(message: Message, via: string, mayHaveRun = false): Promise<void> {
    const { signer, manifest, commands, report } = this.setup
    if (message.pubkey === signer.pubkey || !isAddressedTo(message.tags, signer.pubkey)) return
    const invocation = parseInvocation(manifest, message.content)
    const command = invocation.kind === 'chat' ? undefined : commands.get(invocation.command)
    if (!command || invocation.kind === 'chat') return
    const request = requestOf(message, command.name)
    const what = `/${command.name} from ${npubOf(request.sender)}`

    // The log gets the command's name alone: its arguments may be secret.
    if ((await command.permits(request)) !== true) return report(`Ignored ${what}, who is not allowed to run it.`)
    if (this.signal.aborted || !this.claims.claim(message) || mayHaveRun) return
    if (!this.#isWithinRate(request.sender))
      return report(`Ignored ${what}, who is over ${MOST_COMMANDS_A_MINUTE} commands a minute.`)

    let hasReplied = false
    const reply = async (value: unknown): Promise<boolean> => {
      hasReplied = true
      if (hasText(value)) return this.replies.send(message, via, String(value))
      report(`${what} gave a value of type ${typeof value} as its reply. Give text, as from JSON.stringify.`)
      await reply(`/${command.name} ran, but its result is not text. The cause is in the bot's log.`)
      return false
    }
    const isExposed = command.privateOnly && request.transport !== 'direct'
    const refusal = isExposed ? `/${command.name} runs only from a private message.` : this.#timeProblem(message)
    if (refusal) return void (await reply(`Not run: ${refusal}`))
    if (invocation.kind === 'error') return void (await reply(invocation.text))

    // Without a prototype, an absent argument named `constructor` is undefined like any other.
    const values = Object.setPrototypeOf(Object.fromEntries(invocation.args), null) as never
    let answer: unknown
    try {
      answer = await command.run(values, { ...request, reply, signal: this.signal })
    } catch (error) {
      report(`${what} failed.`, error)
      answer = `/${command.name} failed. The cause is in the bot's log.`
    }
    // A handler that ends in `return reply(…)` gives that call's receipt, which is no second reply.
    const isReceipt = hasReplied && typeof answer === 'boolean'
    if ((answer ?? '') !== '' && !isReceipt) await reply(answer)
  }

  #timeProblem({ created_at }: Message): string | undefined {
    const age = nowSeconds() - created_at
    const minutes = counted(Math.ceil(Math.abs(age) / 60), 'minute')
    if (age > this.setup.maxAgeSeconds)
      return `this was sent ${minutes} before it reached the bot. Send it again if you still want it.`
    return age < -PUBLISH_WINDOW_SECONDS ? `this is dated ${minutes} ahead. Check both clocks.` : undefined
  }

  #isWithinRate(sender: string): boolean {
    const minute = Math.floor(nowSeconds() / 60)
    if (minute !== this.#minute) this.#used.clear()
    this.#minute = minute
    const used = (this.#used.get(sender) ?? 0) + 1
    this.#used.set(sender, used)
    return sender === this.setup.owner || used <= MOST_COMMANDS_A_MINUTE
  }
}
