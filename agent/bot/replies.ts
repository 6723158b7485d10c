import { fetchByAuthors, INBOX_RELAYS_KIND, inboxRelaysOf, newestValid } from '../../shared/node/chat/discovery'
import { isPublicKey } from '../../shared/protocol/events/signatures'
import { channelReplyTags, compose, DIRECT_MESSAGE_KIND, directReplyTags } from '../../shared/protocol/chat/messages'
import { NOTE_KIND, noteReplyTags, othersIn, type Message } from '../../shared/protocol/chat/messages'
import { askEach, describeFailures, promptly, publishWrapped } from '../../shared/node/chat/relays'
import type { Answers, RelayFailure, Reach } from '../../shared/node/chat/relays'
import { backoffMs, pause } from '../../shared/protocol/base/time'
import type { BotSetup } from './setup'

/** Each member costs a wrap, so in a larger room only the sender is answered. */
const LARGEST_ROOM = 10
/** With the backoff, about half a minute: long enough for a relay to restart. */
const MOST_TRIES = 8
const TOO_LARGE = 'The command ran, but its reply is too large for the relay.'

export class Replies {
  #lastAtMs = 0

  constructor(
    readonly setup: BotSetup,
    readonly reach: Reach,
    readonly signal: AbortSignal,
  ) {}

  /** `via` is the relay on which the parent arrived. */
  async send(parent: Message, via: string, content: string): Promise<boolean> {
    const { signer, relays, report } = this.setup
    const { kind } = parent
    const others = othersIn(parent, signer.pubkey)
    const room = others.length > LARGEST_ROOM ? [parent.pubkey] : others.filter(isPublicKey)
    const threadTags = kind === NOTE_KIND ? noteReplyTags : channelReplyTags
    const tags = kind === DIRECT_MESSAGE_KIND ? directReplyTags(parent, room) : threadTags(parent)
    this.#lastAtMs = Math.max(Date.now(), this.#lastAtMs + 1)
    const reply = compose({ kind, tags, content }, signer.pubkey, this.#lastAtMs)
    if (!reply.ok) {
      report(`A reply was not sent. ${reply.error}`)
      await this.send(parent, via, `The reply is too long to send. ${reply.error}`)
      return false
    }
    const publish = (url: string): Promise<unknown> =>
      this.reach(url, (connection) => connection.publish(signer.sign(reply.value)))
    const attempts =
      kind === DIRECT_MESSAGE_KIND
        ? room.map((key) => () => this.#sendDirect(reply.value, key, via))
        : [() => askEach(kind === NOTE_KIND ? relays : [via], publish)]
    const failures = (await Promise.all(attempts.map((attempt) => this.#persist(attempt)))).flat()
    const isTooLarge = failures.some(({ error }) => /too large/.test(error.message))
    if (isTooLarge && content !== TOO_LARGE) await this.send(parent, via, TOO_LARGE)
    return failures.length === 0
  }

  /** Gives why no relay took it, or an empty list if one did. */
  async #persist(attempt: () => Promise<Answers<unknown>>): Promise<RelayFailure[]> {
    for (let tries = 1; ; tries++) {
      const { answers, failures } = await attempt()
      if (answers.size > 0) return []
      if (tries === MOST_TRIES || this.signal.aborted || failures.every(({ error }) => error.fault === 'refused')) {
        this.setup.report(`A reply was not sent. ${describeFailures(failures)}`)
        return failures
      }
      await pause(backoffMs(tries - 1), this.signal)
    }
  }

  /** Buzz stores no inbox lists, so a sender who has none that works is answered on the relay that they wrote to. */
  async #sendDirect(reply: Message, recipient: string, via: string): Promise<Answers<unknown>> {
    const { signer, indexers } = this.setup
    const publish = (url: string): Promise<unknown> =>
      this.reach(url, (connection) => publishWrapped(connection, reply, signer, recipient))
    const inbox = (await this.#inboxOf(recipient, [via])) ?? (await this.#inboxOf(recipient, indexers)) ?? []
    const sent = await askEach(inbox, publish)
    return sent.answers.size > 0 ? sent : askEach([via], publish)
  }

  async #inboxOf(pubkey: string, urls: string[]): Promise<string[] | undefined> {
    const { answers } = await askEach(urls, (url) =>
      promptly(this.reach(url, (connection) => fetchByAuthors(connection, [INBOX_RELAYS_KIND], [pubkey]))),
    )
    const list = newestValid([...answers.values()].flat(), INBOX_RELAYS_KIND, pubkey)
    return list && inboxRelaysOf(list, this.setup.relays).usable
  }
}
