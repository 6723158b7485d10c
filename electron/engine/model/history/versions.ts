import { firstCodePoints } from '../../../../shared/protocol/base/text'
import { isEdited } from '../../../../shared/protocol/drafts/payloads'
import { isLongText, type SettingKey } from '../../../../shared/protocol/drafts/request'
import type { Person } from '../../../../shared/review/agents/people'
import type { AgentVersion, VersionSource } from '../../../../shared/review/history/version'
import { Blame, type BlameBlock } from '../../../../shared/review/text/blame'
import { wordCounts } from '../../../../shared/review/text/sentences'
import type { TimelineStep, Timeline } from './timeline'
import { inTurns } from './turns'

/** A list of thousands of versions shows one line of each rationale. */
const WHY_LISTED = 200

function sourceOf({ accepted }: TimelineStep, timeline: Timeline, personOf: (pubkey: string) => Person): VersionSource {
  if (!accepted) return { kind: 'buzz' }
  const { origin, agent, acceptance } = accepted
  if (!origin) return agent === acceptance.agent ? { kind: 'draft' } : { kind: 'request', sender: personOf(agent) }
  if (origin.kind === 'request') return { kind: 'request', sender: personOf(origin.sender) }
  if (origin.kind === 'restore') return { kind: 'restore', number: timeline.step(origin.version)?.number ?? null }
  return { kind: origin.kind }
}

export function versionsOf(timeline: Timeline, personOf: (pubkey: string) => Person): AgentVersion[] {
  return timeline.versions.map((step) => {
    const { id, number, rank, changed, accepted } = step
    const decision = accepted?.decisions[0]?.payload
    return {
      id,
      number,
      at: rank.at,
      source: sourceOf(step, timeline, personOf),
      changed: accepted?.acceptance.request === null ? null : changed,
      entryId: accepted?.id ?? null,
      reason: decision?.reason ?? '',
      why: firstCodePoints(accepted?.draft?.why ?? '', WHY_LISTED),
      isEdited: decision !== undefined && isEdited(decision),
    }
  })
}

export function wordsOf(
  timeline: Timeline,
  step: TimelineStep,
  only?: SettingKey,
): ReturnType<typeof wordCounts> | null {
  const key = step.changed.find((each) => isLongText(each) && each === (only ?? each))
  const after = key && timeline.valueAt(key, step.index)
  return after ? wordCounts(timeline.valueAt(key, step.index - 1)?.value ?? '', after.value ?? '') : null
}

type Text = { version: string; text: string }

/** Blame for one text. Asked again, it reads only the versions that were added since. */
export class GrowingBlame {
  #blame = new Blame()
  #added: Text[] = []
  #previous: Promise<unknown> = Promise.resolve()

  blocksAt(timeline: Timeline, key: SettingKey, { index }: TimelineStep, signal: AbortSignal): Promise<BlameBlock[]> {
    const texts = timeline
      .spansOf(key)
      .filter(({ step }) => step.index <= index && step.changed.includes(key))
      .map(({ step, current }) => ({ version: step.id, text: current?.value ?? '' }))
    const blocks = this.#previous.then(() => this.#extendTo(texts, signal))
    this.#previous = blocks.catch(() => {})
    return blocks
  }

  async #extendTo(texts: Text[], signal: AbortSignal): Promise<BlameBlock[]> {
    if (this.#added.some(({ version, text }, i) => version !== texts[i]?.version || text !== texts[i].text)) {
      this.#blame = new Blame()
      this.#added = []
    }
    await inTurns(texts.slice(this.#added.length), signal, (each) => {
      this.#blame.add(each.version, each.text)
      this.#added.push(each)
    })
    return this.#blame.blocks()
  }
}
