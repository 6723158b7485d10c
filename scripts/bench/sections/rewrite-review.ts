// A rewritten file in the window: opening it, picking among its changes, editing it and merging it.
import { setTimeout as sleep } from 'node:timers/promises'
import { nowSeconds } from '../../../shared/protocol/base/time'
import { fileKey } from '../../../shared/protocol/drafts/request'
import { hashOf } from '../../../shared/protocol/settings/fold'
import { Author } from '../../samples/author'
import type { Bench } from '../bench'
import { profiled } from '../profile'
import { median, repeat, whole } from '../report'
import { rewrite } from '../rewrite-corpus'
import { click, responseTime, REVIEW, sight, waitFor } from '../screen'

/** The last is close to the largest file that a draft can hold. */
const SECTION_COUNTS = [7, 24, 72]
const RUNS = 3
/** What the owner signed after the agent began its rewrite. */
const OVERTAKING = 'Answer in the language of the question.\n\n'

export async function reviewRewrites({ report, fleet: fleetOf }: Bench): Promise<void> {
  const fleet = await fleetOf({ agents: 1, drafts: 2, pending: 1 })
  const author = new Author(fleet.owner, fleet.agents[0]!.keys)
  const hoursAgo = (hours: number): number => nowSeconds() - hours * 3600

  function send(path: string, before: string, after: string): void {
    const version = (content: string, at: number) =>
      author.ownChange({ action: 'file', path, content }, { kind: 'edit' }, at)
    const extras = { held: true, base: { [fileKey(path)]: hashOf(before) } } as const
    const { event } = author.draft({ action: 'file', path, content: after }, hoursAgo(2), extras)
    for (const each of [version(before, hoursAgo(3)), event, version(OVERTAKING + before, hoursAgo(1))])
      fleet.seed(each)
    fleet.pending++
  }
  const sizes = SECTION_COUNTS.map((sections) =>
    Array.from({ length: RUNS }, (_, run) => {
      const { before, after } = rewrite(sections * RUNS + run, 'English', sections)
      const [path, heading] = [`rules-${sections}-${run}.md`, `# Rules ${sections}-${run}\n\nBe brief.\n\n`]
      send(path, heading + before, heading + after)
      return { path, length: after.length }
    }),
  )

  await fleet.withConsole(async (app) => {
    async function review(path: string): Promise<Record<string, number>> {
      const isOpen = sight(`${REVIEW}:has(.diff-body)`, path)
      await app.row('Prompt').click()
      await sleep(500)
      const open = await responseTime(app, () => app.row(path).click(), isOpen)
      const noLongerUndoes = sight(REVIEW, '^(?![^]*Undoes a change)')
      await waitFor(app, sight(`${REVIEW} button`, 'Merge'))
      const merge = await responseTime(app, click(app, 'Merge'), noLongerUndoes)
      const pick = () => app.review().getByRole('checkbox', { name: 'Include change 1', exact: true }).press('Space')
      const leaveOut = await responseTime(app, pick, sight(`${REVIEW} .diff-body [type=checkbox]:not(:checked)`))
      const edit = await responseTime(app, click(app, 'Edit'), sight(`${REVIEW} .text-editor`))
      return { 'open it': open, merge, 'leave a change out': leaveOut, 'open the editor': edit }
    }
    for (const files of sizes) {
      const size = `${whole(median(files.map(({ length }) => length)) / 1000)} KB`
      const turns = await profiled(app, `rewrite-${parseInt(size)}`, () =>
        repeat(RUNS, (run) => review(files[run]!.path)),
      )
      for (const what of Object.keys(turns[0]!))
        report.timing(`A rewritten file: ${what}`, size, median(turns.map((turn) => turn[what]!)))
    }
  })
}
