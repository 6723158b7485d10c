// Two months of a small payments team, up to the moment at which the owner opens the console.
import { nowSeconds } from '../../shared/protocol/base/time'
import { sealNote } from '../../shared/protocol/control/notes'
import { NO_CHANNEL } from '../../shared/protocol/drafts/channel'
import type { FieldValues, Verdict } from '../../shared/protocol/drafts/fields'
import type { DraftRequest } from '../../shared/protocol/drafts/request'
import { tagValue, type NostrEvent } from '../../shared/protocol/events/event'
import type { Identity } from '../../shared/protocol/events/signatures'
import { signerOf } from '../../shared/protocol/events/signer'
import { hashOf } from '../../shared/protocol/settings/fold'
import { Author, newKeys, type AnswerExtras, type Sent } from '../samples/author'
import { AGENTS_FILE, DOCS, LEAD, RELEASE, TRIAGE } from './prompts'

const HOUR = 3600
const DAY = 24 * HOUR

export const PROJECT = 'payments'

export const GUIDE = `Things to try:
  1. Release helper has rewritten its prompt. One safety rule is gone: leave that change out, and accept the rest.
  2. Coder edited its AGENTS.md, and the edit is held. Accept it, and the file changes.
  3. Under Agents, Docs writer is behind a version that you restored, and Scheduler's key is revoked.
  4. Under Commands, type / to Release helper.`

export type Story = {
  everyone: Author[]
  /** They stay connected, and so stay in sync. */
  running: Author[]
  release: Author
  coder: Author
  /** It reads its settings once, and stops before the restore. */
  docs: Author
  /** Older than a relay takes over its socket, so these are placed in its store. */
  past: NostrEvent[]
  restore: NostrEvent
  /** Dated now, which puts it at the top of the inbox. */
  rewrite(): NostrEvent
}

const ago = (seconds: number): number => nowSeconds() - seconds
const update = ({ keys }: Author, values: FieldValues): DraftRequest => ({
  action: 'update',
  agentName: keys.name,
  ...values,
})

const ask = (author: Author, request: DraftRequest, age: number, why?: string, base?: Record<string, string>): Sent =>
  author.draft(request, ago(age), { why, base, channelId: NO_CHANNEL })

const answered = (
  author: Author,
  sent: Sent,
  status: Verdict,
  reason?: string,
  extras?: AnswerExtras,
): NostrEvent[] => [sent.event, author.answer(sent, status, reason, { at: sent.event.created_at + HOUR, ...extras })]

const invited = (author: Author, values: FieldValues, age: number): NostrEvent =>
  author.ownChange(update(author, { displayName: author.keys.name, ...values }), { kind: 'invite' }, ago(age))

export function tellStory(owner: Identity): Story {
  const cast = (name: string): Author => new Author(owner, newKeys(owner, name))
  const [release, coder, docs] = [cast('Release helper'), cast('Coder'), cast('Docs writer')]
  const [lead, support, scheduler] = [cast('Lead'), cast('Support desk'), cast('Scheduler')]
  const firstDocs = invited(docs, { systemPrompt: DOCS.first, model: 'large-1' }, 44 * DAY)
  const agentsFile: DraftRequest = { action: 'file', path: `${PROJECT}/AGENTS.md`, content: AGENTS_FILE.signed }
  const quote = LEAD.declined.split('\n')[2]!
  const comments = [{ setting: 'systemPrompt', side: 'after', line: 3, quote, text: 'Only people merge.' } as const]
  const revokedAt = ago(2 * DAY)

  const past = [
    invited(release, { systemPrompt: RELEASE.first, model: 'small-1' }, 58 * DAY),
    answered(
      release,
      ask(release, update(release, { respondTo: 'anyone' }), 37 * DAY),
      'declined',
      'It can deploy, so only I talk to it.',
    ),
    answered(
      release,
      ask(release, update(release, { systemPrompt: RELEASE.current }), 23 * DAY),
      'accepted',
      'Stopping on a failure is right.',
    ),

    invited(coder, { systemPrompt: 'You fix bugs in the payments service.', model: 'large-2' }, 30 * DAY),
    answered(coder, ask(coder, agentsFile, 29 * DAY), 'accepted'),

    firstDocs,
    answered(
      docs,
      ask(docs, update(docs, { systemPrompt: DOCS.regretted }), 9 * DAY, 'Small changes are easier to review.'),
      'accepted',
    ),
    ask(docs, update(docs, { systemPrompt: DOCS.proposed }), 3 * HOUR, 'A shorter prompt costs less.').event,

    invited(lead, { systemPrompt: LEAD.current, model: 'large-2' }, 50 * DAY),
    answered(lead, ask(lead, update(lead, { systemPrompt: LEAD.declined }), 5 * DAY), 'declined', 'See my comment.', {
      comments,
    }),
    ask(lead, update(lead, { systemPrompt: LEAD.revised }), 4 * DAY, 'I now remind people, and do not merge.').event,
    ask(
      lead,
      { action: 'create', displayName: 'Triage', systemPrompt: TRIAGE },
      HOUR,
      'Nobody reads the alerts at night.',
    ).event,

    invited(support, { systemPrompt: 'You answer customers within the hour.', respondTo: 'owner-only' }, 40 * DAY),
    ask(support, update(support, { respondTo: 'anyone' }), 26 * HOUR, 'Customers could then ask me directly.').event,

    invited(scheduler, { systemPrompt: 'You keep the on-call rota.' }, 36 * DAY),
    sealNote({ fact: 'revoked', agent: scheduler.keys.pubkey, order: revokedAt * 1000 }, signerOf(owner), revokedAt),
    ask(scheduler, update(scheduler, { respondTo: 'anyone' }), DAY).event,
  ]

  const everyone = [release, coder, docs, lead, support, scheduler]
  const restored = { kind: 'restore', version: tagValue(firstDocs, 'e')! } as const
  return {
    everyone,
    running: [release, lead, support],
    release,
    coder,
    docs,
    past: [...past.flat(), ...everyone.map((author) => author.profile())],
    restore: docs.ownChange(
      update(docs, { systemPrompt: DOCS.first }),
      restored,
      ago(6 * HOUR),
      'Too many pull requests.',
    ),
    rewrite() {
      const why = 'Two releases failed on tests that I skip. I also put the rules in the order that I need them.'
      const base = { systemPrompt: hashOf(RELEASE.current), model: hashOf('small-1') }
      return ask(release, update(release, { systemPrompt: RELEASE.proposed, model: 'large-2' }), 0, why, base).event
    },
  }
}
