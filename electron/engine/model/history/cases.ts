import { remembered } from '../../../../shared/protocol/base/collections'
import type { DraftPayload, Origin } from '../../../../shared/protocol/drafts/payloads'
import {
  acceptanceOf,
  distinctDecisions,
  firstSignature,
  type Acceptance,
  type SignedResolution,
} from '../../../../shared/protocol/settings/acceptance'
import type { DraftRow } from '../../store/drafts'
import type { Store } from '../../store/store'

/** One draft with the owner's answers to it, or one change of the owner's own, decrypted. News makes a new one. */
export type Case = {
  id: string
  /** The other party: who sent the draft, or whom the change went to. */
  agent: string
  /** Missing when there is no draft, or only its answer is known, as after an agent deletes it from the relay. */
  row: DraftRow | undefined
  /** Also missing when the draft does not decrypt. */
  draft: DraftPayload | undefined
  /** One for each decision, with the id and time of its first signature. The first one stands. */
  decisions: SignedResolution[]
  origin: Origin | undefined
  acceptance: Acceptance | undefined
}

/** Decrypts each case when it is first asked for. Nothing here is ever written to disk. */
export class Cases {
  readonly #store: Pick<Store, 'drafts' | 'history'>
  readonly #opened = new Map<string, Case | undefined>()

  constructor(store: Pick<Store, 'drafts' | 'history'>) {
    this.#store = store
  }

  get(id: string): Case | undefined {
    return remembered(this.#opened, id, () => this.#read(id))
  }

  forget(id: string): void {
    this.#opened.delete(id)
  }

  /** Whether this only passes on to its target, or takes back, an answer that has a case of its own. */
  isPassedOn({ decisions, acceptance }: Case): boolean {
    const origin = decisions.map(({ payload }) => payload.origin).find((each) => each?.kind === 'request')
    const source = origin && this.get(origin.draftId)
    return source !== undefined && (!acceptance || source.acceptance?.agent === acceptance.agent)
  }

  #read(id: string): Case | undefined {
    const { drafts, history } = this.#store
    const row = drafts.get(id)
    const agent = row?.agent ?? history.agentAnsweredUnder(id)
    if (agent === undefined) return undefined
    const opened = row && drafts.openDraft(row)
    const draft = opened?.ok ? opened.value : undefined
    const resolutions = drafts.answersTo({ id, agent })
    const decisions = distinctDecisions(resolutions).map((each) => ({ ...each, ...firstSignature(each) }))
    const acceptance = acceptanceOf(id, resolutions, draft?.request)
    return { id, agent, row, draft, decisions, origin: decisions[0]?.payload.origin, acceptance }
  }
}
