import assert from 'node:assert/strict'
import { DRAFT_KIND } from '../../../shared/protocol/drafts/envelope'
import { generateIdentity, verifyEvent } from '../../../shared/protocol/events/signatures'
import { scratchFolder } from '../../../test/support/desktop.js'
import { Author, connect, newKeys } from '../author'
import type { Bench } from '../bench'
import { startRelayProcess } from '../processes'
import { median, repeat, timed, whole } from '../report'
import { newPrompt } from '../texts'

const CONNECTIONS = 50

/** Each connection has a key of its own, and waits for one OK before it sends its next draft. */
async function timeWrites({ report, scaled }: Bench, url: string): Promise<void> {
  const owner = generateIdentity()
  const prompt = newPrompt(2000)
  const authors = Array.from(
    { length: CONNECTIONS },
    (_, index) => new Author(owner, newKeys(owner, `Writer ${index}`)),
  )
  const batches = authors.map((author) => Array.from({ length: scaled(400, 10) }, () => author.update(prompt).event))
  const events = batches.flat()
  const checkMs = await timed(() => assert.ok(events.every((event) => verifyEvent(event).ok)))

  const connections = await Promise.all(authors.map(({ keys }) => connect(url, keys)))
  const writeAll = connections.map((connection, index) => async () => {
    for (const event of batches[index]!) await connection.publish(event)
  })
  const writeMs = await timed(() => Promise.all(writeAll.map((write) => write())))
  const rate = (ms: number): string => `${whole((1000 * events.length) / ms)}/s`
  report.target(
    `Relay, durable writes from ${CONNECTIONS} connections`,
    `${whole((100 * checkMs) / writeMs)}% (${rate(writeMs)} against ${rate(checkMs)})`,
    "at least 70% of one core's signature checks",
    checkMs / writeMs >= 0.7,
  )

  const alone = await repeat(50, () => {
    const { event } = authors[0]!.update(prompt)
    return timed(() => connections[0]!.publish(event))
  })
  report.timing('Relay, one durable write', '1 connection', median(alone))
  for (const connection of connections) connection.close()
}

async function timeReads({ report, year }: Bench): Promise<void> {
  const fleet = await year()
  const connection = await connect(fleet.relayUrl, fleet.owner)
  const filter = { kinds: [DRAFT_KIND], '#p': [fleet.owner.pubkey] }
  const page = await repeat(5, () => timed(() => connection.query([{ ...filter, limit: 1000 }], () => {})))
  report.timing('Relay, a page of up to 1,000 drafts', fleet.label, median(page))
  report.timing('Relay, COUNT', fleet.label, median(await repeat(5, () => timed(() => connection.count(filter)))))
  connection.close()
}

export async function relay(bench: Bench): Promise<void> {
  const { url, stop } = await startRelayProcess(scratchFolder())
  await timeWrites(bench, url).finally(stop)
  await timeReads(bench)
}
