import { AgentError } from '../../agent/core/errors'
import { FIELDS, type Field } from '../../shared/protocol/drafts/fields'

const UNIT_SECONDS: Record<string, number> = { '': 1, s: 1, m: 60, h: 3600, d: 86_400 }

export const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)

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

export const readExpiry = (typed: string | undefined): Date | undefined =>
  typed === undefined ? undefined : new Date(Date.now() + readSeconds(typed, '--expires-in') * 1000)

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
