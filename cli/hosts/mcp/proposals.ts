// What `propose_change` does with its arguments.
import { z } from 'zod'
import { AgentError, type Agent, type Draft, type Settings } from '../../../agent/core'
import { findWatchedFile } from '../../../agent/files'
import { RESPOND_TO } from '../../../shared/protocol/drafts/fields'

const text = (description: string) => z.string().optional().describe(description)

export const CHANGE = z.strictObject({
  why: text('One to three sentences for your owner: what happened, and why this change helps. Always give it.'),
  system_prompt: text('Your whole new system prompt. It replaces the old one, so include everything to keep.'),
  display_name: text('A new name for you.'),
  model: text('The id of another model to run on.'),
  provider: text('Another provider of the model.'),
  runtime: text('Another program to run in.'),
  respond_to: z.enum(RESPOND_TO).optional().describe('Who may give you instructions.'),
  file: text('A watched file to change: its path on disk, or its name from get_settings.'),
  content: text("The file's whole new text. For a small change, old_text and new_text are easier."),
  old_text: text(
    'Text to replace in the signed file, or in the signed prompt if there is no file. It must occur once.',
  ),
  new_text: text('What replaces old_text. It may be empty.'),
  delete: z.boolean().optional().describe('True to ask for the file to be deleted.'),
})
export type Change = z.infer<typeof CHANGE>

const refuse = (message: string): never => {
  throw new AgentError('user_error', `Nothing was sent. ${message}`)
}

/** A model writes plain line feeds, which would change every line of a file that was saved on Windows. */
const withLineEndsOf = (original: string, typed: string): string =>
  original.includes('\r\n') && !/(?<!\r)\n/.test(original) ? typed.replace(/\r?\n/g, '\r\n') : typed

function replaceOnce(signed: string | null | undefined, { old_text, new_text }: Change): string {
  if (!old_text || new_text === undefined) return refuse('Give both old_text and new_text.')
  if (typeof signed !== 'string') return refuse('There is no signed text to replace a part of. Give the whole text.')
  const [before, after, ...more] = signed.split(withLineEndsOf(signed, old_text))
  if (after === undefined) return refuse('old_text is not in the signed text. Read that with get_settings.')
  if (more.length > 0) return refuse(`old_text occurs ${more.length + 1} times. Include more of what is around it.`)
  return before + withLineEndsOf(signed, new_text) + after
}

const isReplacement = ({ old_text, new_text }: Change): boolean => old_text !== undefined || new_text !== undefined

async function proposeFields(agent: Agent, fields: Settings, change: Change, signal: AbortSignal) {
  const request = { ...fields, why: change.why }
  if (isReplacement(change)) {
    if (change.system_prompt !== undefined) refuse('Give either system_prompt, or old_text and new_text.')
    request.systemPrompt = replaceOnce((await agent.signed({ signal })).settings.systemPrompt, change)
  }
  return agent.propose(request, { signal })
}

async function proposeFile(agent: Agent, typed: string, change: Change, signal: AbortSignal) {
  if ([change.content !== undefined, isReplacement(change), change.delete].filter(Boolean).length !== 1)
    refuse('For a file, give one of: content; old_text and new_text; delete.')
  const { path } = findWatchedFile(agent, typed)
  const base = (await agent.signed({ signal })).files[path]?.value ?? null
  const whole = change.content === undefined ? null : withLineEndsOf(base ?? '', change.content)
  const content = isReplacement(change) ? replaceOnce(base, change) : whole
  if (content === base) return undefined
  if (content?.includes('\0')) refuse('A watched file cannot hold a NUL character.')
  return agent.proposeFile({ path, content, base, why: change.why }, { signal })
}

/** Undefined if the owner has already signed just this. */
export function proposeChange(agent: Agent, change: Change, signal: AbortSignal): Promise<Draft | undefined> {
  const { display_name: displayName, system_prompt: systemPrompt, respond_to: respondTo } = change
  const { model, provider, runtime, file } = change
  const fields = { displayName, systemPrompt, respondTo, model, provider, runtime }
  const hasFields = Object.values(fields).some((value) => value !== undefined)
  if (file !== undefined)
    return hasFields
      ? refuse('Propose a file and settings in separate calls.')
      : proposeFile(agent, file, change, signal)
  if (change.content !== undefined || change.delete) return refuse('content and delete need a file.')
  if (!hasFields && !isReplacement(change)) return refuse('Give a setting such as system_prompt, or a file.')
  return proposeFields(agent, fields, change, signal)
}
