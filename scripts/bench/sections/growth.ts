// What owners and agents do every day, each against a baseline that does not grow with what is stored.
import assert from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { signSchnorr } from 'tiny-secp256k1'
import { nowSeconds } from '../../../shared/protocol/base/time'
import { signEvent } from '../../../shared/protocol/events/signatures'
import { Author } from '../../samples/author'
import type { Bench } from '../bench'
import type { Fleet } from '../fleet'
import { withNewRelay } from '../processes'
import { profiled } from '../profile'
import { median, medianTime, repeat, timed, whole } from '../report'
import { click, responseTime, sight, title, UP_TO_DATE, waitFor } from '../screen'
import { seatOf } from '../seat'
import { sendingTime } from '../sending'
import { startTap } from '../tap'
import { withNewProfile } from '../window'
import { archiveOf } from './verify'

/** Reading that goes on after "Up to date" counts too. */
const LINGER_MS = 1500
const MONTH = 30 * 86_400

/** Both drafts are old, and both go while the console is closed, so only the relay's count can give them away. */
async function rereading({ report, year }: Bench): Promise<void> {
  const fleet = await year()
  const { keys, agent } = seatOf(fleet, 2)
  const author = new Author(fleet.owner, keys)
  const oldDraft = (path: string) => author.draft({ action: 'file', path, content: path }, nowSeconds() - MONTH)
  const withdrawn = oldDraft('withdrawn.md')
  fleet.seed(withdrawn.event)
  fleet.pending++
  const tap = await startTap(fleet.relayUrl)

  await withNewProfile(async (app) => {
    const { completeMs } = await fleet.syncInto(app, tap.url)
    const total = tap.counted.events
    assert.ok(total > fleet.shape.drafts, 'the tap missed events')
    await app.quit()
    async function eventsReadAtLaunch(): Promise<number> {
      tap.counted.events = 0
      await app.launch()
      await waitFor(app, title(fleet.pending), UP_TO_DATE)
      await sleep(LINGER_MS)
      await app.quit()
      return tap.counted.events
    }
    async function note(how: string): Promise<void> {
      fleet.pending--
      const read = await eventsReadAtLaunch()
      const measured = `${((100 * read) / total).toFixed(1)}% (${whole(read)} of ${whole(total)})`
      report.target(`Events read again after one draft ${how}`, measured, 'at most 5%', read <= total / 20)
    }
    await agent.withdraw(withdrawn.requestId)
    await note('is withdrawn')

    // Long enough for one more launch to find it alive.
    const expiresAt = nowSeconds() + 3 + Math.ceil(completeMs / 1000)
    const { kind, tags, content, created_at } = oldDraft('expiring.md').event
    fleet.seed(signEvent({ kind, content, created_at, tags: [...tags, ['expiration', `${expiresAt}`]] }, keys))
    fleet.pending++
    await eventsReadAtLaunch()
    await sleep(Math.max(0, (expiresAt + 1) * 1000 - Date.now()))
    await note('expires')
  }).finally(tap.stop)
}

async function configuring({ report, veteran, scaled }: Bench): Promise<void> {
  const versions = scaled(2000, 20)
  const seats = [seatOf(await veteran(10), 0), seatOf(await veteran(versions), 0)]
  const turn = () => repeat(seats.length, (index) => timed(() => seats[index]!.command(['agents', 'config'])))
  // The first turn writes the journals.
  const [, ...turns] = await repeat(10, turn)
  const [few, many] = [median(turns.map((each) => each[0]!)), median(turns.map((each) => each[1]!))]
  report.atMost(`\`agents config\` with ${whole(versions)} versions and a journal`, many, few, 1.3, 'that with 10')
}

/** A backlog can be decided only once, so each turn has its own, from another number of agents. */
async function sending({ report, backlog, scaled }: Bench): Promise<void> {
  const agentCounts = [20, 25, 30]
  const hashes = Array.from({ length: 300 * scaled(10, 1) }, () => randomBytes(32))
  const turns = await repeat(agentCounts.length, async (index) => {
    const agents = agentCounts[index]!
    const fleet = await backlog(agents, hashes.length / agents)
    const signing = await medianTime(3, () => hashes.map((hash) => signSchnorr(hash, fleet.owner.secretKey, hash)))
    return { signing, ms: await fleet.withConsole((app) => sendingTime(fleet, app, 'Decline')) }
  })
  const [ms, signing] = [median(turns.map((turn) => turn.ms)), median(turns.map((turn) => turn.signing))]
  report.atMost(`Sending ${whole(hashes.length)} decisions`, ms, signing, 3, 'their signatures in libsecp256k1')
}

/** Into a new profile, whose relay has nothing. */
const importTime = ({ owner, shape }: Fleet, archive: string): Promise<number> =>
  withNewRelay((url) =>
    withNewProfile(async (app) => {
      await app.launch()
      await app.firstRun(owner, url)
      await waitFor(app, UP_TO_DATE)
      await app.link('History').click()
      await app.pickInFileDialogs(archive)
      return profiled(app, `import-${shape.drafts}`, () =>
        responseTime(app, click(app, 'Import archive'), sight('.history-status', 'Archive imported')),
      )
    }),
  )

async function importing({ report, small, year }: Bench): Promise<void> {
  const [few, fleet] = [await small(), await year()]
  report.timing('Import archive', few.label, await importTime(few, (await archiveOf(few)).file))
  const { file } = await archiveOf(fleet)
  const turns = await repeat(3, async () => ({
    syncMs: (await fleet.anotherSync()).completeMs,
    importMs: await importTime(fleet, file),
  }))
  const [importMs, syncMs] = [median(turns.map((turn) => turn.importMs)), median(turns.map((turn) => turn.syncMs))]
  report.atMost(`Importing ${fleet.label}`, importMs, syncMs, 1.2, 'their first sync')
}

export async function growth(bench: Bench): Promise<void> {
  for (const [name, part] of Object.entries({ sending, importing, configuring, rereading }))
    await bench.attempt(`growth, ${name}`, () => part(bench))
}
