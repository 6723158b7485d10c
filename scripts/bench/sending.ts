import { UNDO_MS } from '../../electron/engine/store/decision'
import { RESOLUTION_KIND } from '../../shared/protocol/drafts/envelope'
import { BareClient } from './bare-client'
import type { Fleet } from './fleet'
import { profiled } from './profile'
import { canDecide, press, responseTime, sight, title, UNDO, waitFor, watchFor } from './screen'
import type { CountedWindow } from './window'

export const selectAll = (app: CountedWindow): Promise<number> =>
  responseTime(app, press(app, '*'), sight('[aria-label="Selected drafts"]'))

/** Decides every pending draft at once. Counted from the end of the time to undo, until the relay has passed on the last. */
export async function sendingTime(fleet: Fleet, app: CountedWindow, verb: 'Accept' | 'Decline'): Promise<number> {
  const listener = await BareClient.open(fleet.relayUrl, fleet.owner)
  try {
    const allSent = await listener.expect({ kinds: [RESOLUTION_KIND], '#p': [fleet.owner.pubkey] }, fleet.pending)
    await selectAll(app)
    await waitFor(app, canDecide(verb))
    const saved = await watchFor(app, title(0), UNDO)
    await app.button(verb).click()
    // The time to undo starts as the decisions are made, so counting from the click charges their saving too.
    const { inputAt } = await saved()
    fleet.pending = 0
    return (await profiled(app, `${verb.toLowerCase()}-all`, allSent)) - inputAt - UNDO_MS
  } finally {
    listener.socket.terminate()
  }
}
