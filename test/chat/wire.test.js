import * as nip17 from 'nostr-tools/nip17'
import { decrypt } from 'nostr-tools/nip44'
import { expect, test } from 'vitest'
import { parseChannelId } from '../../shared/node/chat/channels'
import { inboxRelaysOf, newestValid } from '../../shared/node/chat/discovery'
import { isFlaggedBot } from '../../shared/protocol/events/profile'
import { unwrap, wrap } from '../../shared/protocol/chat/gift-wrap'
import { compose, MAX_MESSAGE_BYTES, parentOf } from '../../shared/protocol/chat/messages'
import { fetchEvents } from '../../shared/node/chat/relays'
import { conversationKey, MAX_WRITTEN_BYTES } from '../../shared/protocol/drafts/sealing'
import { signEvent } from '../../shared/protocol/events/signatures'
import { signerOf } from '../../shared/protocol/events/signer'
import { newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'

const [owner, bot, stranger] = Array.from({ length: 3 }, newOwner)
const message = (content) =>
  compose({ kind: 14, tags: Object.entries({ p: bot.pubkey, bot: bot.pubkey }), content }, owner.pubkey)
const insideOf = (giftWrap) => decrypt(giftWrap.content, conversationKey(bot, giftWrap.pubkey))
const manifest = (content, created_at, author = bot) => signEvent({ kind: 10304, content, created_at }, author)

test('the bot tag rides on the rumor, and never on the seal or the wrap', () => {
  const giftWrap = wrap(message('/go').value, owner, bot.pubkey)
  expect(giftWrap.tags).toEqual([['p', bot.pubkey]])
  expect(giftWrap.pubkey).not.toBe(owner.pubkey)
  expect(JSON.parse(insideOf(giftWrap))).toMatchObject({ kind: 13, tags: [] })
  expect(unwrap(giftWrap, bot).value.tags).toContainEqual(['bot', bot.pubkey])
  expect(unwrap(giftWrap, stranger).ok).toBe(false)
})

test('nostr-tools reads our wraps, and we read its', () => {
  const sent = message('/go').value
  expect(nip17.unwrapEvent(wrap(sent, owner, bot.pubkey), bot.secretKey)).toEqual(sent)
  const theirs = nip17.wrapEvent(owner.secretKey, { publicKey: bot.pubkey }, '/go')
  expect(unwrap(theirs, bot).value).toEqual(nip17.unwrapEvent(theirs, bot.secretKey))
})

test("a message that claims another author than its seal's is refused", () => {
  expect(unwrap(wrap(message('/go').value, stranger, bot.pubkey), bot).error).toMatch('another author')
  const seal = signerOf({ secretKey: stranger.secretKey, pubkey: owner.pubkey })
  expect(unwrap(wrap(message('/go').value, seal, bot.pubkey), bot).error).toMatch('signature')
})

test('the longest message fits what Rust clients can decrypt, and a longer one is refused with its size', () => {
  const giftWrap = wrap(message('x'.repeat(MAX_MESSAGE_BYTES)).value, owner, bot.pubkey)
  expect(insideOf(giftWrap).length).toBeLessThanOrEqual(MAX_WRITTEN_BYTES)
  expect(message('é'.repeat(20_000)).error).toBe('The message is 40,000 bytes, and the limit is 32,768.')
})

test("a reply is threaded by Vector's, Armada's and an unmarked tag", () => {
  const id = 'a'.repeat(64)
  const parent = (kind, ...tag) => parentOf({ kind, tags: [tag] })
  expect([parent(14, 'e', id, '', 'reply'), parent(14, 'e', id), parent(9, 'q', id)]).toEqual([id, id, id])
  expect([parent(9, 'e', id, '', 'root'), parent(14, 'q', id), parent(14, 'e', 'junk')]).toEqual([null, null, null])
})

test('the newest valid manifest wins, and the lowest id breaks a tie', () => {
  const tied = [manifest('{"v":1}', 20), manifest('{"v":1,"commands":[]}', 20)]
  const others = [manifest('{"v":1}', 10), manifest('{"v":2}', 30), manifest('{"v":1}', 40, stranger)]
  expect(newestValid([...others, ...tied], 10304, bot.pubkey).id).toBe(tied.map(({ id }) => id).sort()[0])
})

test('events that are forged, or by an author who was not asked for, are discarded', async () => {
  const relay = await startTestRelay()
  relay.seed({ ...manifest('{"v":1}', 20), content: '{"v":1,"commands":[]}' })
  const connection = await relay.connect(owner)
  const filters = [{ kinds: [10304], authors: [bot.pubkey] }]
  expect(relay.stored(10304)).toHaveLength(1)
  expect(await fetchEvents(connection, filters)).toEqual([])
  connection.close()
  const real = manifest('{"v":1}', 20)
  const careless = { query: async (_, listener) => [manifest('{"v":1}', 9, stranger), null, real].forEach(listener) }
  expect(await fetchEvents(careless, filters)).toEqual([real])
})

test('only "bot": true marks a bot', () => {
  const flags = ['{"bot":true}', '{"bot":"true"}', '{}', 'null'].map((content) => isFlaggedBot({ content }))
  expect(flags).toEqual([true, false, false, false])
})

test("someone else's inbox list cannot lead to plain ws:// or to this computer, unless we chose that relay", () => {
  const urls = [
    'WSS://inbox.example/',
    'ws://plain.example',
    'ws://127.0.0.1:9',
    'wss://localhost',
    'ws://ours.example',
  ]
  const list = { tags: [...urls, 'not a url'].map((url) => ['relay', url]) }
  expect(inboxRelaysOf(list, ['ws://ours.example'])).toEqual({
    usable: ['wss://inbox.example', 'ws://ours.example'],
    refused: ['ws://plain.example', 'ws://127.0.0.1:9', 'wss://localhost'],
  })
})

test('a channel id is read as people paste it', () => {
  expect(parseChannelId(' 6D1F0A5293C44B7E8A152C70E9B4D3F8\n').value).toBe('6d1f0a52-93c4-4b7e-8a15-2c70e9b4d3f8')
  expect(parseChannelId('#on call').error).toMatch('not the name')
})
