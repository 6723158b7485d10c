import { nowSeconds, pause } from '../../shared/protocol/base/time'
import { sealReport } from '../../shared/protocol/control/report'
import { PUBLISH_WINDOW_SECONDS } from '../../shared/protocol/events/event'
import { sha256Hex } from '../../shared/protocol/events/signatures'
import type { Activity } from './activity'
import type { Patience } from './relay-client'
import type { Sync } from './sync'

/** An unchanged report is repeated this often, so that the owner can see that the agent still runs. */
const REPEAT_AFTER_SECONDS = 300
const RETRY_AFTER_SECONDS = 10
/** A command waits no longer than this for its report before it ends. */
const DEADLINE_MS = 2000
/** Reports count against the relay's rate limit like drafts, so a long burst of changes makes only so many. */
const RATE = { most: 3, withinMs: 5000 }

/** Tells the owner what the agent has read. */
export class Reporter {
  #queue: Promise<unknown> = Promise.resolve()
  #isQueued = false
  #sentAtMs: number[] = []

  constructor(
    readonly sync: Sync,
    readonly activity: Activity,
  ) {}

  /** In the background, and only if there is something to say. A failure is left to the next report. */
  reportSoon(): void {
    if (this.#isQueued || !this.activity.credentials.owner || !this.#isDue()) return
    this.#isQueued = true
    this.#queue = this.#queue
      .then(async () => {
        const waitMs = (this.#sentAtMs.at(-RATE.most) ?? -Infinity) + RATE.withinMs - performance.now()
        if (waitMs > 0) await pause(waitMs)
        this.#isQueued = false
        if (this.#isDue()) await this.report({ signal: AbortSignal.timeout(DEADLINE_MS), onceWithinMs: DEADLINE_MS })
      })
      .catch(() => undefined)
  }

  async report(patience: Patience): Promise<void> {
    const { activity } = this
    const {
      relay,
      memory: { signer },
    } = this.sync
    const { owner, authTag } = activity.credentials
    if (!owner) return
    const { report, sentTo } = activity.facts
    const { url } = relay.access
    // A relay keeps the report with the latest date. One far ahead is from a clock that has been set right since.
    const next = (sentTo[url]?.at ?? 0) + 1
    const at = next > nowSeconds() && next < nowSeconds() + PUBLISH_WINDOW_SECONDS ? next : nowSeconds()
    const sent = { hash: sha256Hex(JSON.stringify(report)), at, hasArrived: false }
    const event = sealReport(report, signer, { owner, key: signer.keyWith(owner), authTag, at })
    this.#sentAtMs = [...this.#sentAtMs, performance.now()].slice(-RATE.most)
    activity.update((facts) => (facts.sentTo[url] = sent))
    const { duplicate } = await relay.ask({ ...patience, avoidsLent: true }, (requests) => requests.publish(event))
    activity.update((facts) => {
      // Another process may have reported since.
      if (facts.sentTo[url]?.at === at) facts.sentTo[url] = { ...sent, hasArrived: !duplicate }
    })
  }

  #isDue(): boolean {
    const { report, sentTo } = this.activity.facts
    const last = sentTo[this.sync.relay.access.url]
    if (last?.hash !== sha256Hex(JSON.stringify(report))) return true
    // The owner's console sends its settings again only to a relay where it finds a report.
    const isOnRelay = last.hasArrived && !this.sync.hasRelayLostAnswers
    return Math.abs(nowSeconds() - last.at) >= (isOnRelay ? REPEAT_AFTER_SECONDS : RETRY_AFTER_SECONDS)
  }
}
