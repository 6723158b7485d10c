import { channelIdsOf, MEMBER_ADDED_KIND } from '../../shared/node/chat/channels'
import { CHANNELS_PER_REQUEST } from '../../shared/protocol/drafts/channel'
import { isRefusal, readAndListen } from '../../shared/node/chat/relays'
import { BACKDATING_SECONDS, GIFT_WRAP_KIND, unwrap } from '../../shared/protocol/chat/gift-wrap'
import { CHANNEL_MESSAGE_KIND, NOTE_KIND, type Message } from '../../shared/protocol/chat/messages'
import { chunks } from '../../shared/protocol/base/collections'
import type { RelayConnection } from '../../shared/node/relay/connection'
import { tagValue, type Filter, type NostrEvent } from '../../shared/protocol/events/event'
import type { RelayError } from '../../shared/node/relay/relay-error'
import { verifyEvent } from '../../shared/protocol/events/signatures'
import type { BotSetup } from './setup'

const MOST_REMEMBERED_EVENTS = 50_000

/** Turns what relays send into checked messages. */
export class Listener {
  /** Spares unwrapping the same event on each relay and reconnection. The claims are what stop a second run. */
  readonly #seen = new Set<string>()

  constructor(readonly setup: BotSetup) {}

  /** Resolves with the stored messages. Later ones go to `onMessage`. */
  async listen(connection: RelayConnection, since: number, onMessage: (message: Message) => void): Promise<Message[]> {
    const { signer, knownSenders, channels, report } = this.setup
    let stored: Map<string, NostrEvent> | undefined = new Map()
    const onEvent = (event: NostrEvent): void => {
      if (event.kind !== GIFT_WRAP_KIND && !event.content.startsWith('/')) return
      if (this.#seen.has(event.id) || stored?.has(event.id) || !verifyEvent(event).ok) return
      if (stored) stored.set(event.id, event)
      else this.#open(event).forEach(onMessage)
    }
    // A relay may refuse one transport and still carry the others.
    const tryListening = (filter: Filter, listener = onEvent): Promise<unknown> =>
      readAndListen(connection, { since, ...filter }, listener).catch((error: unknown) => {
        if (!isRefusal(error, connection)) throw error
        if (listener === onEvent)
          report(`${connection.options.url} will not send kind ${filter.kinds}. ${error.message}`)
      })

    const joined = new Set<string>()
    async function join(ids: string[]): Promise<void> {
      const fresh = [...new Set(ids)].filter((id) => !joined.has(id))
      for (const id of fresh) joined.add(id)
      for (const some of chunks(fresh, CHANNELS_PER_REQUEST))
        await tryListening({ kinds: [CHANNEL_MESSAGE_KIND], '#h': some })
    }
    const joinMemberships = async (): Promise<void> => join(await channelIdsOf(connection, signer.pubkey))
    const onAdded = (event: NostrEvent): void => {
      if (stored || joined.has(tagValue(event, 'h') ?? '')) return
      joinMemberships().catch((error: RelayError) => connection.close(error))
    }

    const toMe = { '#p': [signer.pubkey] }
    await tryListening({ kinds: [GIFT_WRAP_KIND], ...toMe, since: since - BACKDATING_SECONDS })
    await tryListening({ kinds: [NOTE_KIND, CHANNEL_MESSAGE_KIND], ...toMe })
    if (knownSenders.length > 0) await tryListening({ kinds: [NOTE_KIND], authors: knownSenders })
    await tryListening({ kinds: [MEMBER_ADDED_KIND], ...toMe }, onAdded)
    await join(channels)
    await joinMemberships()
    const events = [...stored.values()]
    stored = undefined
    return events.flatMap((event) => this.#open(event))
  }

  #open(event: NostrEvent): Message[] {
    if (this.#seen.size >= MOST_REMEMBERED_EVENTS) this.#seen.clear()
    this.#seen.add(event.id)
    if (event.kind !== GIFT_WRAP_KIND) return [event]
    const message = unwrap(event, this.setup.signer)
    return message.ok ? [message.value] : []
  }
}
