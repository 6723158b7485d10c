// Writes one agent's year: a create, and then updates that each rewrite a few lines of its prompt.
import { randomInt } from 'node:crypto'
import type { NostrEvent } from '../../shared/protocol/events/event'
import type { Identity } from '../../shared/protocol/events/signatures'
import { serveJobs } from '../../shared/node/threads/worker-pool'
import { nowSeconds } from '../../shared/protocol/base/time'
import { Author, newKeys, type AgentKeys } from '../samples/author'
import { newPrompt, revised } from './texts'

export type Habits = {
  /** Otherwise one draft in four is declined. */
  acceptsAll?: boolean
  /** Each pending draft but the last is for a file of its own, so that none is a revision of another. */
  hasNoStacks?: boolean
}
/** The last `pending` drafts are left unanswered. */
export type HistoryJob = Habits & { owner: Identity; name: string; drafts: number; pending: number }
export type AgentHistory = { keys: AgentKeys; events: NostrEvent[]; firstRequestId: string; prompt: string }

const PROMPT_LENGTH = 2000
const YEAR = 365 * 86_400

serveJobs(({ owner, name, drafts, pending, acceptsAll, hasNoStacks }: HistoryJob): AgentHistory => {
  const author = new Author(owner, newKeys(owner, name))
  const step = Math.floor(YEAR / drafts)
  const start = nowSeconds() - YEAR - 3600 + randomInt(step)
  let prompt = newPrompt(PROMPT_LENGTH)
  const first = author.create(prompt, start)
  const events = [author.profile(), first.event]
  if (drafts > pending) events.push(author.answer(first, 'accepted'))

  for (let index = 1; index < drafts; index++) {
    const proposed = revised(prompt, 3)
    const [at, isPending] = [start + index * step, index >= drafts - pending]
    const isFile = hasNoStacks && isPending && index < drafts - 1
    const file = { action: 'file', path: `skills/${index}.md`, content: proposed } as const
    const sent = isFile ? author.draft(file, at) : author.update(proposed, at)
    events.push(sent.event)
    if (isPending) continue
    const isAccepted = acceptsAll || randomInt(4) > 0
    events.push(isAccepted ? author.answer(sent, 'accepted') : author.answer(sent, 'declined', 'Keep the old wording'))
    if (isAccepted) prompt = proposed
  }
  return { keys: author.keys, events, firstRequestId: first.requestId, prompt }
})
