import type { Argument, ArgumentType, Command } from './manifest'
import { REASONS } from './values'

export type CommandError = { command: string; argument: string; reason: string; usage: string }

const TYPE_WORDS: Record<ArgumentType, string> = {
  string: 'text',
  int: 'int',
  number: 'number',
  bool: 'true|false',
  user: 'npub',
  choice: 'choice',
}
const USAGE_BREAK = '\nusage: '
const USAGE = /^\/([a-z0-9_-]{1,32})((?: [<[][a-z0-9_-]{1,32}:[a-z|]{1,32}[>\]]){1,8})$/

/** `<name:type>` when required, and `[name:type]` when optional. */
export const argumentUsage = ({ name, type, required }: Argument): string =>
  required ? `<${name}:${TYPE_WORDS[type]}>` : `[${name}:${TYPE_WORDS[type]}]`

export const usageLine = ({ name, args }: Command): string => [`/${name}`, ...args.map(argumentUsage)].join(' ')

export const errorText = (command: Command, argument: string, reason: string): string =>
  `${argument}: ${reason}${USAGE_BREAK}${usageLine(command)}`

/** Reads a bot's canonical error, and gives null for any other reply. */
export function parseErrorText(text: string): CommandError | null {
  // A choice may hold a line break, and a usage line cannot.
  const [nameEnd, reasonEnd] = [text.indexOf(': '), text.lastIndexOf(USAGE_BREAK)]
  if (nameEnd < 1 || reasonEnd < nameEnd) return null
  const argument = text.slice(0, nameEnd)
  const reason = text.slice(nameEnd + 2, reasonEnd)
  const usage = text.slice(reasonEnd + USAGE_BREAK.length)
  const [, command, args = ''] = USAGE.exec(usage) ?? []
  const isCanonical = reason.startsWith(REASONS.choice) || Object.values<string>(REASONS).includes(reason)
  const isDeclared = args.split(' ').some((part) => part.slice(1, part.indexOf(':')) === argument)
  return command && isCanonical && isDeclared ? { command, argument, reason, usage } : null
}
