import { create } from 'zustand'
import { parseValue, type ArgumentProblem, type Command } from '../../shared/protocol/commands'

/** A picked command. `values` are as typed, one for each argument. `serial` tells one picking from the next. */
export type Form = { bot: string; command: string; values: string[]; problems: ArgumentProblem[]; serial: number }
type Draft = { text: string; form: Form | null; to: string }

const EMPTY: Draft = { text: '', form: null, to: '' }

/** What is being written in each conversation. It outlives the screen, and never reaches the disk. */
const useDrafts = create<Record<string, Draft>>(() => ({}))
let serial = 0

export const useDraft = (id: string): Draft => useDrafts((drafts) => drafts[id] ?? EMPTY)

export const editDraft = (id: string, change: Partial<Draft>): void =>
  useDrafts.setState((drafts) => ({ [id]: { ...(drafts[id] ?? EMPTY), ...change } }))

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
  editDraft(id, { form: { bot, command: command.name, values: shown, problems, serial: ++serial } })
}
