import type { Handlers } from '../../../shared/api/calls'
import type { ChatCalls } from '../../../shared/api/chat'
import { INBOX_RELAYS_KIND } from '../../../shared/node/chat/discovery'
import { reachWith } from '../../../shared/node/chat/relays'
import type { Transport } from '../../../shared/node/relay/transport'
import { isWriteFailure } from '../../../shared/node/sqlite/database'
import type { Signer } from '../../../shared/protocol/events/signer'
import type { Ingest } from '../ingest/ingest'
import { chatCalls } from './calls'
import { Directory } from './directory'
import { Listening } from './listening'
import { paced } from './paced-transport'
import { Receiver } from './receiver'
import { Rooms } from './rooms'
import { ChatScreen, type ScreenParts } from './screen'
import { MessageSender } from './sender'

export type ChatSetup = Pick<ScreenParts, 'store' | 'roster' | 'publish' | 'signal'> & {
  signer: Signer
  transport: Transport
  relays: Pick<Ingest, 'urls' | 'live' | 'listen'>
  /** Resolves once the drafts are in. They come before chat. */
  caughtUp(): Promise<void>
  onFailure(error: unknown): void
}

/** Joins the parts of chat. They are idle until first used or, where conversations exist, until the drafts are in. */
export function chatHandlers(setup: ChatSetup): Handlers<ChatCalls> {
  const { store, signer, transport, relays, roster, publish, signal, caughtUp } = setup
  const onChange = (): void => screen.publishSoon()
  /** Work that was under way when the store closed fails for that reason alone. A full disk is the inbox's to report. */
  const onFailure = (error: unknown): void => void (signal.aborted || isWriteFailure(error) || setup.onFailure(error))
  const guarded = (work: () => unknown): void => void (async () => signal.aborted || work())().catch(onFailure)

  const dialling = { signer, transport: paced(transport), signal }
  const reach = reachWith((url) => listening.connection(url), dialling)
  const directory = new Directory({ store, reach, signal, onChange })
  const rooms = new Rooms({ store, directory, relays, roster })
  const receiver = new Receiver({
    store,
    rooms,
    signer,
    signal,
    onMessage: (...heard) => screen.heard(...heard),
    onFailure,
  })
  const sender = new MessageSender({ store, rooms, directory, relays, signer, reach, onChange, onFailure })
  const listening: Listening = new Listening({
    store,
    rooms,
    receiver,
    relays,
    sockets: { dialling, onChange, onFailure },
  })
  const screen: ChatScreen = new ChatScreen({
    store,
    relays,
    rooms,
    directory,
    listening,
    sender,
    roster,
    startListening,
    publish,
    signal,
    guarded,
  })

  /** Chat has sockets of its own, which would otherwise call a relay down while the inbox says that it is back. */
  function followRelays(): void {
    const liveNow = (): string[] => relays.urls.filter((url) => relays.live(url))
    let [urls, live] = [String(relays.urls), liveNow()]
    relays.listen(() => {
      if (urls !== String(relays.urls)) onChange()
      const returned = liveNow().filter((url) => !live.includes(url))
      urls = String(relays.urls)
      live = liveNow()
      for (const url of returned) listening.retry(url)
      if (directory.failuresOf(returned).length === 0) return
      directory.expire()
      if (screen.shown) screen.discoverSoon()
    })
  }

  async function startListening(): Promise<void> {
    await caughtUp()
    if (signal.aborted || !listening.start()) return
    followRelays()
    onChange()
    await directory.fetch(relays.urls, [INBOX_RELAYS_KIND], [signer.pubkey])
  }

  guarded(() => caughtUp().then(() => (store.chat.conversations().length > 0 ? startListening() : undefined)))
  return chatCalls(screen, caughtUp)
}
