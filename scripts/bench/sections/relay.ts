import assert from 'node:assert/strict'
import { nowSeconds } from '../../../shared/protocol/base/time'
import { DRAFT_KIND, RESOLUTION_KIND } from '../../../shared/protocol/drafts/envelope'
import type { NostrEvent } from '../../../shared/protocol/events/event'
import { scratchFolder } from '../../../test/support/desktop.js'
import { newAgent, newOwner } from '../../../test/support/people.js'
import { BareClient } from '../bare-client'
import type { Bench } from '../bench'
import { startRelayProcess } from '../processes'
import { startPeerRelay } from '../relay-peer'
import { median, repeat, timed, times, whole } from '../report'
import { newPrompt } from '../texts'

const CONNECTIONS = 50
const PAGE = 1000
/** The drafts are dated over this period, which is within what a relay takes. */
const SPREAD_SECONDS = 300

function newWorkload({ scaled }: Bench) {
  const owner = newOwner()
  const [systemPrompt, now] = [newPrompt(2000), nowSeconds()]
  const senders = Array.from({ length: CONNECTIONS }, () => {
    const agent = newAgent(owner)
    const draft = (index: number): NostrEvent =>
      agent.draft({ agentName: 'Writer', systemPrompt }, { at: now - (index % SPREAD_SECONDS) })
    return { agent, drafts: Array.from({ length: scaled(200, 20) }, (_, index) => draft(index)) }
  })
  const answers: NostrEvent[] = senders.flatMap(({ agent, drafts }) =>
    drafts.slice(0, scaled(60, 6)).map((draft) => agent.answer(draft, 'declined')),
  )
  return { owner, senders, answers, now }
}

/** Events a second, for each kind of work. @nostr-relay is spared the sign-in, and with it any check of who may read. */
async function measure(
  url: string,
  { owner, senders, answers, now }: ReturnType<typeof newWorkload>,
  signsIn: boolean,
) {
  const clients = await Promise.all(senders.map(({ agent }) => BareClient.open(url, signsIn ? agent : undefined)))
  const asOwner = await BareClient.open(url, signsIn ? owner : undefined)
  const rate = async (count: number, work: () => Promise<unknown>): Promise<number> =>
    (1000 * count) / (await timed(work))
  const drafts = senders.flatMap((sender) => sender.drafts)

  const inTurn = await rate(drafts.length, () =>
    Promise.all(
      senders.map((sender, i) => repeat(sender.drafts.length, (n) => clients[i]!.publish(sender.drafts[n]!))),
    ),
  )
  const pipelined = await rate(answers.length, () => Promise.all(answers.map((answer) => asOwner.publish(answer))))

  // No filter is sent twice, since @nostr-relay would answer the second from a cache that is a second stale.
  const mail = { kinds: [DRAFT_KIND], '#p': [owner.pubkey], limit: PAGE }
  const pages = await repeat(30, (round) =>
    rate(PAGE, async () => assert.equal(await asOwner.read({ ...mail, until: now + round }), PAGE)),
  )
  const perAgent = answers.length / CONNECTIONS
  const ownAnswers = await repeat(10, (round) =>
    rate(answers.length, () =>
      repeat(CONNECTIONS, async (i) => {
        const filter = { kinds: [RESOLUTION_KIND], '#p': [senders[i]!.agent.pubkey], until: now + 1 + round }
        assert.equal(await clients[i]!.read(filter), perAgent)
      }),
    ),
  )
  for (const client of [asOwner, ...clients]) client.socket.terminate()
  return new Map([
    [`writes from ${CONNECTIONS} connections, each waiting for its OK`, inTurn],
    [`${whole(answers.length)} answers sent at once on one connection`, pipelined],
    [`reads in pages of ${whole(PAGE)} drafts`, median(pages)],
    [`reads of one agent's ${perAgent} answers`, median(ownAnswers)],
  ])
}

export async function relay(bench: Bench): Promise<void> {
  // First, because it may have to be installed, and the events must not grow old meanwhile.
  const peerRelay = await startPeerRelay(scratchFolder())
  const workload = newWorkload(bench)
  const peer = await measure(peerRelay.url, workload, false).finally(peerRelay.stop)
  const ourRelay = await startRelayProcess(scratchFolder())
  const ours = await measure(ourRelay.url, workload, true).finally(ourRelay.stop)
  for (const [what, rate] of ours) {
    const ratio = rate / peer.get(what)!
    const measured = `${times(ratio)} (${whole(rate)}/s against ${whole(peer.get(what)!)}/s)`
    bench.report.target(`Relay, ${what}`, measured, 'at least 2x @nostr-relay on SQLite', ratio >= 2)
  }
}
