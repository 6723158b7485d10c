import { AgentError } from '../../agent/core/errors'
import { FIELDS, type Field } from '../../shared/protocol/drafts/fields'

const MOST_INPUT_BYTES = 1_048_576
const UNIT_SECONDS: Record<string, number> = { '': 1, s: 1, m: 60, h: 3600, d: 86_400 }

export const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)

/** `-` stands for standard input. */
export async function readPrompt(typed: string | undefined): Promise<string | undefined> {
  if (typed !== '-') return typed
  const parts: Buffer[] = []
  let size = 0
  for await (const part of process.stdin as AsyncIterable<Buffer>) {
    if ((size += part.length) > MOST_INPUT_BYTES)
      throw new AgentError('user_error', 'Standard input is over 1 MiB, and a prompt may have 20,000 characters.')
    parts.push(part)
  }
  const bytes = Buffer.concat(parts)
  const { isUtf8 } = await import('node:buffer')
  if (!isUtf8(bytes) || bytes.includes(0))
    throw new AgentError(
      'user_error',
      'Standard input is not UTF-8 text, or holds a NUL byte. Save the prompt as UTF-8, not as UTF-16 or ANSI.',
    )
  return bytes.toString()
}

export function readSeconds(typed: string, name: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([smhd]?)$/.exec(typed.trim().toLowerCase()) ?? []
  const seconds = Number(amount) * (UNIT_SECONDS[unit] ?? NaN)
  if (!(seconds > 0))
    throw new AgentError('user_error', `${name} takes a time above zero, such as 90 (seconds), 15m, 12h or 7d.`)
  return seconds
}

/** For a timer, which cannot count past 24 days. */
export function readTimeoutMs(typed: string | undefined, name: string): number | undefined {
  if (!typed) return undefined
  const ms = Math.ceil(readSeconds(typed, name) * 1000)
  if (ms >= 2 ** 31) throw new AgentError('user_error', `${name} is at most 24d.`)
  return ms
}

export function readCount(typed: string, name: string): number {
  if (!/^\d+$/.test(typed.trim())) throw new AgentError('user_error', `${name} takes a whole number.`)
  return Number(typed)
}

/** Takes `system_prompt`, `system-prompt` and `systemPrompt` alike. */
export function readField(typed: string): Field {
  const field = FIELDS.find((each) => each.toLowerCase() === typed.toLowerCase().replace(/[\s_-]/g, ''))
  if (!field) throw new AgentError('user_error', `--field takes one of ${FIELDS.map(snakeCase).join(', ')}.`)
  return field
}
