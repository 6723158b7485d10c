import { EventStore } from '../../relay/store'
import type { NostrEvent } from '../../shared/protocol/events/event'
import { generateIdentity } from '../../shared/protocol/events/signatures'
import { WorkerPool } from '../../shared/node/threads/worker-pool'
import { scratchFolder } from '../../test/support/desktop.js'
import { Author, connect, newKeys } from '../samples/author'
import type { AgentHistory, Habits, HistoryJob } from './history-worker'
import { helperScript, startRelayProcess, type RelayProcess } from './processes'
import { profiled } from './profile'
import { whole } from './report'
import { timed } from './report'
import { FINAL_REVIEW, queueRow, title, UP_TO_DATE, waitFor, watchFor, watchLongTasks } from './screen'
import { CountedWindow, withNewProfile } from './window'

/** `pending` is among the `drafts`. */
export type Shape = Habits & { agents: number; drafts: number; pending: number }
export type FirstSync = { queueMs: number; completeMs: number; longTasks: number[] }

const shareOf = (total: number, parts: number, index: number): number => Math.floor((total + index) / parts)

/** A new owner with a year of history on a relay of their own, and their console. */
export class Fleet {
  readonly owner = generateIdentity()
  readonly agents: Omit<AgentHistory, 'events'>[] = []
  readonly app = new CountedWindow()
  readonly label: string
  relayUrl = ''
  pending: number
  readonly #folder = scratchFolder()
  readonly #store = new EventStore(this.#folder)
  #relay?: RelayProcess
  #firstSync?: FirstSync & { foldingMs: number }

  constructor(readonly shape: Shape) {
    this.pending = shape.pending
    this.label = `${whole(shape.drafts)} drafts`
  }

  /** Relays refuse backdated drafts, so the history goes straight into the relay's database. */
  async generate(): Promise<this> {
    const { agents, drafts, pending } = this.shape
    console.error(`  (signing ${this.label} from ${whole(agents)} agents)`)
    const pool = new WorkerPool<HistoryJob, AgentHistory>(helperScript('history-worker'))
    const generateAgent = async (index: number): Promise<void> => {
      const sizes = { drafts: shareOf(drafts, agents, index), pending: shareOf(pending, agents, index) }
      const { events, ...agent } = await pool.run({
        ...this.shape,
        owner: this.owner,
        name: `Agent ${index + 1}`,
        ...sizes,
      })
      this.#store.transaction(() => {
        this.#store.recordOwner(agent.keys.pubkey, this.owner.pubkey)
        for (const event of events) this.#store.add(event)
      })
      this.agents[index] = agent
    }
    await Promise.all(Array.from({ length: agents }, (_, index) => generateAgent(index))).finally(() => pool.release())
    this.#relay = await startRelayProcess(this.#folder)
    this.relayUrl = this.#relay.url
    return this
  }

  events = (): NostrEvent[] => this.#store.all()

  /** Stores an event of any age, and tells no subscriber. */
  seed = (event: NostrEvent): void => void this.#store.transaction(() => this.#store.add(event))

  /** One more agent, signed in and with its profile published. */
  async join(name: string) {
    const author = new Author(this.owner, newKeys(this.owner, name))
    const connection = await connect(this.relayUrl, author.keys)
    await connection.publish(author.profile())
    return { author, connection }
  }

  /** Of the fleet's own console. It happens once, and goes on until every agent's settings are worked out. */
  async firstSync(): Promise<FirstSync & { foldingMs: number }> {
    const syncAndFold = async () => {
      const synced = await this.syncInto(this.app)
      return { ...synced, foldingMs: await timed(() => waitFor(this.app, FINAL_REVIEW)) }
    }
    return (this.#firstSync ??= await syncAndFold().finally(() => this.app.quit()))
  }

  /** The first sync of one more computer. */
  anotherSync = (): Promise<FirstSync> => withNewProfile((app) => this.syncInto(app))

  /** Counted from the click on "Open inbox". It leaves the console open. */
  async syncInto(app: CountedWindow, relayUrl = this.relayUrl): Promise<FirstSync> {
    await app.launch()
    await app.fillFirstRun(this.owner, relayUrl)
    const longTasks = await watchLongTasks(app)
    const usable = await watchFor(app, title(this.pending), queueRow())
    const complete = await watchFor(app, title(this.pending), UP_TO_DATE)
    const sightings = await profiled(app, `sync-${this.shape.drafts}`, async () => {
      await app.button('Open inbox').click()
      return Promise.all([usable(), complete()])
    })
    const [queueMs, completeMs] = sightings.map((one) => one.paintedAt - one.inputAt)
    return { queueMs: queueMs!, completeMs: completeMs!, longTasks: await longTasks() }
  }

  /** Opens the console for the length of the work. */
  async withConsole<T>(work: (app: CountedWindow) => Promise<T>): Promise<T> {
    await this.firstSync()
    await this.app.launch()
    try {
      await waitFor(this.app, title(this.pending), UP_TO_DATE)
      return await work(this.app)
    } finally {
      await this.app.quit()
    }
  }

  async dispose(): Promise<void> {
    await this.app.dispose()
    await this.#relay?.stop()
    this.#store.close()
  }
}
