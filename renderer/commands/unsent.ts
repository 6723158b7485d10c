import { create } from 'zustand'
import { parseValue, type ArgumentProblem, type Command } from '../../shared/protocol/commands'

/** A picked command. `values` are as typed, one for each argument. `serial` tells one picking from the next. */
export type Form = { bot: string; command: string; values: string[]; problems: ArgumentProblem[]; serial: number }
type Unsent = { text: string; form: Form | null; to: string }

const EMPTY: Unsent = { text: '', form: null, to: '' }

/** What is being written in each conversation. It outlives the screen, and never reaches the disk. */
const useAllUnsent = create<Record<string, Unsent>>(() => ({}))
let serial = 0

export const useUnsent = (id: string): Unsent => useAllUnsent((all) => all[id] ?? EMPTY)

export const editUnsent = (id: string, change: Partial<Unsent>): void =>
  useAllUnsent.setState((all) => ({ [id]: { ...(all[id] ?? EMPTY), ...change } }))

export function openForm(
  id: string,
  bot: string,
  command: Command,
  values: string[] = [],
  problems: ArgumentProblem[] = [],
): void {
  // A list cannot show a value that is not on it, and a value that is not shown must not be sent.
  const shown = command.args.map((argument, index) => {
    const value = values[index] ?? ''
    return ['choice', 'bool'].includes(argument.type) && !parseValue(argument, value).ok ? '' : value
  })
  editUnsent(id, { form: { bot, command: command.name, values: shown, problems, serial: ++serial } })
}
