import { isRecord, parseJson } from '../base/json'
import { byteCount, grouped } from '../base/text'

export const MANIFEST_KIND = 10304
export const ARGUMENT_TYPES = ['string', 'int', 'number', 'bool', 'user', 'choice'] as const

export const LIMITS = {
  manifestBytes: 32_768,
  commands: 64,
  args: 8,
  descriptionBytes: 200,
  choices: 32,
  choiceBytes: 32,
  valueBytes: 1024,
  botTags: 8,
} as const

export type ArgumentType = (typeof ARGUMENT_TYPES)[number]
export type Argument = {
  name: string
  type: ArgumentType
  description: string
  required: boolean
  /** Present for `choice` only. */
  choices?: readonly string[]
}
export type Command = { name: string; description: string; args: readonly Argument[] }
export type Manifest = { v: 1; commands: readonly Command[] }

/** A command as its author writes it, with the defaults left out. */
export type CommandInput = {
  name: string
  description?: string
  args?: readonly (Pick<Argument, 'name' | 'type'> & Partial<Argument>)[]
}

type Invalid = { ok: false; error: string }
/** `hidden` names the commands that were left out because they use an argument type from a later revision. */
export type ParsedManifest = { ok: true; manifest: Manifest; hidden: string[] } | Invalid

class ManifestError extends Error {}

function check(holds: boolean, problem: string): asserts holds {
  if (!holds) throw new ManifestError(problem)
}

/** A character takes one to three bytes per UTF-16 unit, so most texts are judged without being encoded. */
export const fitsBytes = (text: string, most: number): boolean =>
  text.length <= most && (text.length * 3 <= most || byteCount(text) <= most)

function readList(value: unknown, what: string, most: number): unknown[] {
  if (value === undefined) return []
  check(Array.isArray(value), `${what} is not a list`)
  check(value.length <= most, `${what} has ${grouped(value.length)} entries, and the limit is ${most}`)
  return value
}

function readName(value: unknown, what: string, taken: Set<string>): string {
  const isSlug = typeof value === 'string' && /^[a-z0-9_-]{1,32}$/.test(value)
  check(isSlug, `${what} needs a name of 1 to 32 characters from a-z, 0-9, _ and -`)
  check(!taken.has(value), `${what} repeats the name "${value}"`)
  taken.add(value)
  return value
}

function readDescription(value: unknown, what: string): string {
  if (value === undefined) return ''
  const most = LIMITS.descriptionBytes
  check(typeof value === 'string', `the description of ${what} is not a string`)
  check(fitsBytes(value, most), `the description of ${what} is over the limit of ${most} bytes`)
  return value
}

const isChoice = (value: unknown): value is string =>
  typeof value === 'string' && value !== '' && fitsBytes(value, LIMITS.choiceBytes)

/** Its `type` may yet be one that this revision does not know. */
function readArgument(raw: unknown, position: string, command: string, taken: Set<string>): Argument {
  check(isRecord(raw), `${position} of ${command} is not an object`)
  const name = readName(raw.name, `${position} of ${command}`, taken)
  const what = `argument "${name}" of ${command}`
  const { type, required = false } = raw
  check(typeof type === 'string', `${what} has no type`)
  check(typeof required === 'boolean', `"required" on ${what} is not true or false`)
  const argument = { name, type: type as ArgumentType, description: readDescription(raw.description, what), required }
  const choices = readList(raw.choices, `"choices" on ${what}`, LIMITS.choices)
  if (type !== 'choice') {
    check(choices.length === 0, `${what} has choices, but its type is not "choice"`)
    return argument
  }
  check(choices.length > 0, `${what} needs at least one choice`)
  check(choices.every(isChoice), `each choice of ${what} must be a string of 1 to ${LIMITS.choiceBytes} bytes`)
  return { ...argument, choices }
}

function readCommand(raw: unknown, position: string, taken: Set<string>): Command {
  check(isRecord(raw), `${position} is not an object`)
  const name = readName(raw.name, position, taken)
  const names = new Set<string>()
  const args = readList(raw.args, `"args" of /${name}`, LIMITS.args).map((argument, index) =>
    readArgument(argument, `argument ${index + 1}`, `/${name}`, names),
  )
  const late = args.find(({ required }, index) => required && args[index - 1]?.required === false)
  check(!late, `required argument "${late?.name}" of /${name} comes after an optional one`)
  return { name, description: readDescription(raw.description, `/${name}`), args }
}

function readManifest(raw: unknown): ParsedManifest {
  try {
    check(isRecord(raw), 'the manifest is not a JSON object')
    check(raw.v === 1, 'the manifest is not of version 1')
    const names = new Set<string>()
    const all = readList(raw.commands, '"commands"', LIMITS.commands).map((command, index) =>
      readCommand(command, `command ${index + 1}`, names),
    )
    const commands = all.filter(({ args }) => args.every(({ type }) => ARGUMENT_TYPES.includes(type)))
    const hidden = all.filter((command) => !commands.includes(command)).map(({ name }) => name)
    return { ok: true, manifest: { v: 1, commands }, hidden }
  } catch (error) {
    if (error instanceof ManifestError) return { ok: false, error: error.message }
    throw error
  }
}

/** Validates the content of a kind 10304 event, fills in its defaults and drops unknown fields. */
export function parseManifest(content: string): ParsedManifest {
  return fitsBytes(content, LIMITS.manifestBytes)
    ? readManifest(parseJson(content))
    : { ok: false, error: `the manifest is over the limit of ${grouped(LIMITS.manifestBytes)} bytes` }
}

/** Compact, and with every default written out: Vector shows no commands at all if a description is missing. */
export function serialiseManifest(input: {
  commands: readonly CommandInput[]
}): { ok: true; content: string; manifest: Manifest } | Invalid {
  const invalid = (error: string): Invalid => ({ ok: false, error })
  const read = readManifest({ v: 1, commands: input.commands })
  if (!read.ok) return read
  const { manifest, hidden } = read
  if (hidden.length > 0) return invalid(`/${hidden[0]} has an argument type other than ${ARGUMENT_TYPES.join(', ')}`)
  const unwritable = manifest.commands.find(({ description, args }) =>
    [description, ...args.flatMap((arg) => [arg.description, ...(arg.choices ?? [])])].some((s) => !s.isWellFormed()),
  )
  if (unwritable) return invalid(`/${unwritable.name} has text with half of a surrogate pair, which is not valid UTF-8`)
  const content = JSON.stringify(manifest)
  const bytes = byteCount(content)
  return bytes > LIMITS.manifestBytes
    ? invalid(`the manifest is ${grouped(bytes)} bytes, and the limit is ${grouped(LIMITS.manifestBytes)}`)
    : { ok: true, content, manifest }
}
