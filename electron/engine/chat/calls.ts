import type { Handlers } from '../../../shared/api/calls'
import { conversationId, type ChatCalls } from '../../../shared/api/chat'
import { parseChannelId } from '../../../shared/node/chat/channels'
import { manifestOf } from '../../../shared/node/chat/discovery'
import { fail, ok, type Result } from '../../../shared/protocol/base/result'
import { MANIFEST_KIND, scanInvocation, trimWhiteSpace } from '../../../shared/protocol/commands'
import { parsePublicKey } from '../../../shared/protocol/events/keys'
import { isUnencryptedRemote, parseRelayUrl } from '../../../shared/protocol/events/relay-url'
import { isPublicKey } from '../../../shared/protocol/events/signatures'
import type { Conversation } from '../store/chat'
import type { ChatScreen } from './screen'
import { REVOKED } from './views'

const NOT_A_KEY = 'No secret key belongs to this public key. Check it for a typo.'
const MOST_RECENTS = 8
const MOST_INDEXERS = 10

/** Checks what the owner typed on the Commands screen, and carries it out. */
export function chatCalls(screen: ChatScreen, caughtUp: () => Promise<void>): Handlers<ChatCalls> {
  const { store, relays, rooms, directory, listening, sender, guarded } = screen.parts

  function keep(conversation: Conversation): string {
    const id = conversationId(conversation.address)
    store.chat.keep({ ...store.chat.conversation(id), ...conversation })
    screen.publish()
    return id
  }

  function parseRelay(typed: string): Result<string> {
    const url = parseRelayUrl(typed)
    if (!url.ok || !isUnencryptedRemote(url.value) || relays.urls.includes(url.value)) return url
    return fail('With ws:// the connection is not encrypted. Use wss://, or first allow this relay in Settings.')
  }

  function noteRecent(bot: string, text: string): void {
    const parsed = manifestOf(directory.event(bot, MANIFEST_KIND))
    const command = parsed && scanInvocation(parsed.manifest, text)?.command.name
    if (!command) return
    const others = store.chat.option('recents').filter((used) => used.bot !== bot || used.command !== command)
    store.chat.saveOption('recents', [{ bot, command }, ...others].slice(0, MOST_RECENTS))
  }

  return {
    showConversation: (shown) => screen.show(shown),
    refreshConversation: () => {
      directory.expire()
      listening.retry()
      screen.discoverSoon()
      screen.publish()
    },
    addBot: ({ publicKey, relay }) => {
      const pubkey = parsePublicKey(publicKey)
      if (!pubkey.ok) return pubkey
      if (pubkey.value === store.owner.pubkey) return fail("This is your own key. Give the bot's.")
      if (!isPublicKey(pubkey.value)) return fail(NOT_A_KEY)
      if (rooms.isRevoked(pubkey.value)) return fail(REVOKED)
      const url = relay.trim() === '' ? ok(undefined) : parseRelay(relay)
      if (!url.ok) return url
      const isNew = !rooms.find(pubkey.value)
      const id = keep({
        address: { kind: 'direct', pubkey: pubkey.value },
        ...(url.value && { relay: url.value }),
      })
      if (isNew && store.chat.forgetUnkeptWraps()) listening.restart()
      return ok(id)
    },
    addChannel: ({ channel, relay }) => {
      const id = parseChannelId(channel)
      if (!id.ok) return id
      if (!relays.urls.includes(relay)) return fail('Choose one of your relays. Add others in Settings.')
      return ok(keep({ address: { kind: 'channel', channel: id.value, relay } }))
    },
    removeConversation: ({ id }) => {
      store.chat.remove(id)
      listening.opened = undefined
      screen.publish()
    },
    markRead: ({ id }) => {
      store.chat.markRead(id)
      screen.publishSoon()
    },
    sendMessage: ({ id, text, to }) => {
      const conversation = rooms.find(id)
      const content = trimWhiteSpace(text)
      if (!conversation) return fail('This conversation is no longer there. Open it again.')
      if (conversation.address.kind === 'direct' && !isPublicKey(id)) return fail(NOT_A_KEY)
      if (rooms.isRevoked(id)) return fail(REVOKED)
      if (content === '') return fail('The message is empty.')
      const sent = sender.send(conversation, content, to)
      if (sent.ok && to) guarded(() => noteRecent(to, content))
      screen.publish()
      return sent
    },
    retryMessage: ({ messageId }) => {
      const failed = store.chat.failed(messageId)
      const conversation = failed && rooms.find(failed.conversation)
      if (!conversation || rooms.isRevoked(failed.conversation)) return
      directory.expire()
      listening.retry()
      sender.retry(conversation, failed)
      screen.publish()
    },
    discardMessage: ({ messageId }) => {
      const failed = store.chat.failed(messageId)
      if (failed) store.chat.discard(failed)
      screen.publish()
    },
    setIndexers: ({ urls }) => {
      if (urls.length > MOST_INDEXERS) return fail(`Name at most ${MOST_INDEXERS} relays.`)
      const indexers = new Set<string>()
      for (const [index, typed] of urls.entries()) {
        const url = parseRelay(typed)
        if (!url.ok) return fail(`Address ${index + 1}: ${url.error}`)
        indexers.add(url.value)
      }
      store.chat.saveOption('indexers', [...indexers])
      screen.discoverSoon()
      screen.publish()
      return ok(null)
    },
    agentManifest: async ({ agent, isFresh }) => {
      if (isFresh) await caughtUp().then(() => rooms.discoverAgent(agent))
      return screen.newViews().agentManifest(agent)
    },
  }
}
