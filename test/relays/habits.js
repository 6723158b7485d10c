// Relays that store any event for anyone, each with a habit of a real one.
import { FaultyRelay } from '../support/faulty-relay'
import { startNostrRelay } from './nostr-relay'

class OrdinaryRelay extends FaultyRelay {
  enforcesDrafts = false
  hasBridge = false
  description = { name: 'An ordinary relay' }
  challenges = false

  greet(client) {
    client.isSignedIn = true
    if (this.challenges) super.greet(client)
  }
}

export const startOrdinaryRelay = (habit) => Object.assign(new OrdinaryRelay(), habit).listen()

/** An interceptor that answers some frames by itself. */
const answering = (answer) => (frame, client) => {
  const frames = answer(frame, client)
  for (const each of frames || []) client.send(...each)
  return Boolean(frames)
}

export const HABITS = {
  /** strfry */
  asksForSignInOnDemand: {
    intercept: answering(([verb, subject, ...filters], client) => {
      client.hasProved ||= verb === 'AUTH'
      const isGated = verb === 'REQ' && filters.some(({ kinds }) => kinds?.some((kind) => [1059, 44301].includes(kind)))
      const demand = ['CLOSED', subject, 'ERROR: auth-required: requested filter requires authentication']
      return isGated && !client.hasProved && [['AUTH', 'on demand'], demand]
    }),
  },
  /** strfry with no `serviceUrl` */
  refusesEverySignIn: {
    challenges: true,
    intercept: answering(([verb, proof]) => verb === 'AUTH' && [['OK', proof.id, false, 'error: no serviceUrl']]),
  },
  /** strfry */
  hasUnannouncedSizeLimit: {
    intercept: answering(([verb, event]) => {
      const { length } = JSON.stringify(event)
      return verb === 'EVENT' && length > 65_536 && [['OK', event.id, false, `invalid: event too large: ${length}`]]
    }),
  },
  /** nostr-rs-relay */
  neverAnswersSignIn: { challenges: true, intercept: ([verb]) => verb === 'AUTH' },
  /** nostr-rs-relay */
  neverEndsEmptyReplay: {
    intercept: ([verb, id, ...filters], client) =>
      verb === 'REQ' && filters.every(({ limit }) => limit === 0) && Boolean(client.subscriptions.set(id, filters)),
  },
  /** nostream */
  ignoresIdsWithTags: {
    intercept: ([verb, , ...filters]) =>
      verb === 'REQ' && filters.some((filter) => filter.ids && Object.keys(filter).some((key) => key[0] === '#')),
  },
  /** nostream. It drops what was deleted only after it has cut the page to its limit. */
  limitsBeforeDroppingDeleted: {
    canCount: false,
    reshape(events) {
      const deleted = this.events.filter(({ kind }) => kind === 5).flatMap(({ tags }) => tags.map(([, id]) => id))
      return events.filter(({ id }) => !deleted.includes(id))
    },
  },
  /** nostream with NIP-42 */
  takesOnlyOwnEvents: {
    challenges: true,
    intercept: answering(([verb, event], client) => {
      if (verb === 'AUTH') client.pubkey = event.pubkey
      const refusal = ['OK', event.id, false, 'auth-required: event pubkey does not match the authenticated pubkey']
      return verb === 'EVENT' && event.pubkey !== client.pubkey && [refusal]
    }),
  },
}

/** `[name, start]`, for `test.each`. A started relay has a `url` and its `events`, and stops when the test ends. */
export const ORDINARY_RELAYS = [
  ['@nostr-relay', () => startNostrRelay()],
  ['@nostr-relay with NIP-42', () => startNostrRelay({ hasSignIn: true })],
  ...Object.entries(HABITS).map(([name, habit]) => [`a relay that ${inWords(name)}`, () => startOrdinaryRelay(habit)]),
]

function inWords(name) {
  return name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
}
