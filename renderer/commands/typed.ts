import { LIMITS, parseInvocation, scanInvocation, trimWhiteSpace, usageLine } from '../../shared/protocol/commands'
import type { Argument, Command } from '../../shared/protocol/commands'
import type { BotView } from '../../shared/api/chat'
import { npubOf, parsePublicKey } from '../../shared/protocol/events/keys'
import { counted, grouped } from '../../shared/protocol/base/text'

export type Reading = { bot: BotView; command: Command; values: string[]; problem: string | null }

/** How each bot that declares the command would read this text. */
export function readTyped(bots: BotView[], text: string): Reading[] {
  return bots.flatMap((bot) => {
    const manifest = { v: 1, commands: bot.commands } as const
    const scan = scanInvocation(manifest, text)
    if (!scan) return []
    const { command, values, surplus, isUnclosed } = scan
    const problemOf = (): string | null => {
      const parsed = parseInvocation(manifest, text)
      if (parsed.kind === 'error') return parsed.text
      if (isUnclosed) return 'A quote is not closed, so the bot would take this for chat.'
      if (parsed.kind === 'chat')
        return `A value is over ${grouped(LIMITS.valueBytes)} bytes, so the bot would take this for chat.`
      const dropped = `The bot would drop the last ${counted(surplus, 'word')}. Put quotes around a whole value.`
      return surplus > 0 ? `${dropped}\nusage: ${usageLine(command)}` : null
    }
    return [{ bot, command, values, problem: problemOf() }]
  })
}

/** A field's value for the wire. A choice is exact, and a key may be pasted in any of its forms. */
export function fieldValue({ type }: Argument, typed = ''): string | undefined {
  const text = type === 'choice' ? typed : trimWhiteSpace(typed)
  if (text === '') return undefined
  const key = type === 'user' ? parsePublicKey(text) : undefined
  return key?.ok ? npubOf(key.value) : text
}
