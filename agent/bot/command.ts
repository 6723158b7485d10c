import type { ArgumentType, CommandInput } from '../../shared/protocol/commands'

export type BotArgument = { name: string; description?: string; required?: boolean } & (
  { type: Exclude<ArgumentType, 'choice'>; choices?: undefined } | { type: 'choice'; choices: readonly string[] }
)

type ValueTypes = { string: string; int: bigint; number: number; bool: boolean; user: `npub1${string}` }
type ValueOf<Declared extends BotArgument> = Declared extends { choices: readonly (infer Choice)[] }
  ? Choice
  : ValueTypes[Exclude<Declared['type'], 'choice'>]

/** What a handler gets: a property for each declared argument, optional unless the argument is required. */
export type BotValues<Args extends readonly BotArgument[]> = {
  [Each in Args[number] as Each extends { required: true } ? Each['name'] : never]: ValueOf<Each>
} & { [Each in Args[number] as Each extends { required: true } ? never : Each['name']]?: ValueOf<Each> }

export type BotRequest = {
  command: string
  /** In hex. The signature behind it was checked. */
  sender: string
  /** Only `direct` is encrypted. Whoever can read a channel or a note can read the arguments and the reply. */
  transport: 'direct' | 'channel' | 'note'
  channel: string | null
  /** The id of the invoking message. */
  id: string
}

export type BotContext = BotRequest & {
  /** Answers in the thread, as often as needed. It never rejects: it gives false if no relay took the reply. */
  reply(text: string): Promise<boolean>
  /** Aborts when the bot stops. */
  signal: AbortSignal
}

/** A list holds npubs or hex keys, and the owner is always on it. A function decides alone, for the owner too. */
export type BotPolicy = 'owner' | 'anyone' | readonly string[] | ((request: BotRequest) => boolean | Promise<boolean>)

type Answer = string | number | bigint | boolean | void

export type BotCommand = CommandInput & {
  allow?: BotPolicy
  privateOnly?: boolean
  run(values: never, context: BotContext): Answer | Promise<Answer>
}

/** Declares a command. The types of `run`'s values follow from `args`, and what it returns is the reply. */
export const command = <const Args extends readonly BotArgument[] = []>(declaration: {
  name: string
  description?: string
  args?: Args
  /** Replaces the bot's own `allow` for this command. */
  allow?: BotPolicy
  /** Runs only from an encrypted direct message: for commands whose arguments or results are secret. */
  privateOnly?: boolean
  run(values: BotValues<Args>, context: BotContext): Answer | Promise<Answer>
}): BotCommand => declaration
