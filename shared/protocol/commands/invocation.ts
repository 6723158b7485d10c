import { fail, ok, type Result } from '../base/result'
import { grouped } from '../base/text'
import { errorText } from './errors'
import { fitsBytes, LIMITS, type Command, type Manifest } from './manifest'
import { quote, splitCommandWord, tokenise, type Tokens } from './tokens'
import { foldAscii, parseValue, REASONS, valueText, type Value } from './values'

export type Invocation =
  | { kind: 'chat' }
  /** `args` holds the arguments that were given, in declared order. */
  | { kind: 'ok'; command: string; args: Map<string, Value> }
  /** `text` is the canonical reply. */
  | { kind: 'error'; command: string; argument: string; reason: string; text: string }

export type ArgumentProblem = { argument: string; reason: string }

/** Finds the command that a text names and splits its arguments, without judging them: for hints while typing. */
export function scanInvocation(manifest: Manifest, content: string): ({ command: Command } & Tokens) | null {
  const split = splitCommandWord(content)
  if (!split) return null
  const name = foldAscii(split.word)
  const command = manifest.commands.find((declared) => declared.name === name)
  return command ? { command, ...tokenise(command, split.rest) } : null
}

export function parseInvocation(manifest: Manifest, content: string): Invocation {
  const scan = scanInvocation(manifest, content)
  if (!scan || scan.isUnclosed || !scan.values.every((text) => fitsBytes(text, LIMITS.valueBytes)))
    return { kind: 'chat' }
  const { command, values } = scan
  const args = new Map<string, Value>()
  for (const [index, argument] of command.args.entries()) {
    const text = values[index]
    if (text === undefined && !argument.required) break
    const value = text === undefined ? fail(REASONS.missing) : parseValue(argument, text)
    if (!value.ok) {
      const problem = { argument: argument.name, reason: value.error }
      return { kind: 'error', command: command.name, ...problem, text: errorText(command, argument.name, value.error) }
    }
    args.set(argument.name, value.value)
  }
  return { kind: 'ok', command: command.name, args }
}

/** Canonical text, from values in declared order. It checks nothing: `buildInvocation` does. */
export const formatInvocation = (command: Pick<Command, 'name'>, values: readonly Value[]): string =>
  [`/${command.name}`, ...values.map((value) => quote(valueText(value)))].join(' ')

/** Checks values as a bot will, and gives their canonical text or every problem. `undefined` leaves one out. */
export function buildInvocation(
  command: Command,
  inputs: readonly (Value | undefined)[],
): Result<string, ArgumentProblem[]> {
  const values: Value[] = []
  const problems: ArgumentProblem[] = []
  const checkInput = (index: number): Result<Value> | undefined => {
    const [argument, input] = [command.args[index]!, inputs[index]]
    if (input === undefined) {
      if (argument.required) return fail(REASONS.missing)
      const later = command.args.find((_, at) => at > index && inputs[at] !== undefined)
      return later && fail(`needed when ${later.name} is given`)
    }
    const text = valueText(input)
    return fitsBytes(text, LIMITS.valueBytes)
      ? parseValue(argument, text)
      : fail(`over the limit of ${grouped(LIMITS.valueBytes)} bytes`)
  }
  for (const [index, { name }] of command.args.entries()) {
    const checked = checkInput(index)
    if (checked?.ok) values.push(checked.value)
    else if (checked) problems.push({ argument: name, reason: checked.error })
  }
  return problems.length > 0 ? fail(problems) : ok(formatInvocation(command, values))
}
