import { groupBy } from '../../../shared/protocol/base/collections'
import { RESOLUTION_KIND } from '../../../shared/protocol/drafts/envelope'
import { keysOf, valuesIn } from '../../../shared/protocol/drafts/request'
import type { Signer } from '../../../shared/protocol/events/signer'
import type { Ingest, LiveRelay } from '../ingest/ingest'
import type { Model } from '../model/examination'
import { undoMsLeft, type Answer } from '../store/decision'
import { isAgentUnknown, type Job } from './job'
import type { RecordWriter } from './record-writer'
import { deliverersOf, owed } from './routes'
import { keepResolution, signAnswer } from './signing'
import { conclude, settle, whyOutdated } from './standing'

export type Sending = {
  model: Model
  relays: Pick<Ingest, 'urls' | 'live'>
  signer: Signer
  records: RecordWriter
  caughtUp(): Promise<void>
}

/** One from each agent, then a second from each, and so on: an agent with a long backlog delays no other. */
function inTurns(answers: Answer[]): Answer[] {
  const lines = [...groupBy(answers, ({ agent }) => agent).values()]
  const placed = lines.flatMap((line) => line.map((answer, turn) => ({ answer, turn })))
  return placed.sort((a, b) => a.turn - b.turn).map(({ answer }) => answer)
}

/**
 * Those whose time has come, the owner's own before the automatic ones. An acceptance waits for an earlier one that it
 * was reviewed against: one that sets the same setting, or the agent's name.
 */
function inSendingOrder({ model: { store } }: Sending): Answer[] {
  const ahead = new Set<string>()
  const isBehind = ({ state, reviewed, follows }: Answer): boolean => {
    if (state !== 'waiting') return false
    if (!reviewed) return follows !== undefined && store.decisions.get(follows)?.state === 'waiting'
    const settings = keysOf(valuesIn(reviewed.request)).map((key) => `${reviewed.targetKey} ${key}`)
    const waits = [...settings, `${reviewed.targetKey} displayName`].some((setting) => ahead.has(setting))
    for (const setting of settings) ahead.add(setting)
    return waits
  }
  const answers = store.decisions.all.filter((each) => each.kind !== 'revocation')
  const due = answers.filter((each) => !isBehind(each) && undoMsLeft(each) === 0)
  return [...inTurns(due.filter(({ follows }) => !follows)), ...inTurns(due.filter(({ follows }) => follows))]
}

export function dueAnswers(sending: Sending, url: string, most: number, isDelayed: (id: string) => boolean): Answer[] {
  const due: Answer[] = []
  for (const answer of inSendingOrder(sending)) {
    if (due.length === most) break
    if (isDelayed(answer.id) || !owed(sending.model.store, sending.relays.urls, answer).includes(url)) continue
    if (!sending.records.missingHolder(answer)) due.push(answer)
  }
  return due
}

/** Another computer may have answered first, or an OK may have been lost. So the relay is asked before each try. */
export async function lookForAnswers(
  { signer, caughtUp }: Sending,
  relay: LiveRelay,
  answers: Answer[],
): Promise<void> {
  const ids = answers.filter(({ kind, signed }) => kind === 'verdict' || signed).map(({ id }) => id)
  if (ids.length > 0)
    await relay.connection.query([{ kinds: [RESOLUTION_KIND], '#p': [signer.pubkey], '#e': ids }], relay.take)
  await relay.settled()
  await caughtUp()
}

export function answerJob({ model, relays, signer, records }: Sending, url: string, due: Answer): Job {
  const { store } = model
  let answer = due
  const latest = (): Answer => store.decisions.answer(answer.id) ?? answer
  return {
    id: due.id,
    agent: due.agent,
    sign() {
      const current = settle(store, relays.urls, due)
      if (!current || undoMsLeft(current) > 0 || !owed(store, relays.urls, current).includes(url)) return undefined
      if (current.reviewed && !current.signed) {
        // Its order, and the check against what the owner saw, need every acceptance so far.
        if (store.settings.isBehind || records.recordsFor(current).length > 0) return undefined
        const detail = current.areRecordsWritten ? undefined : whyOutdated(model, current, current.reviewed)
        if (detail) return void conclude(store, current, { state: 'outdated', detail })
      }
      const signed = signAnswer(store, signer, current)
      if (!signed.ok)
        return void conclude(store, current, { state: 'refused', detail: `It cannot be sent: ${signed.error}.` })
      answer = signed.value
      return signed.value.signed
    },
    broke: (cause) => conclude(store, due, { state: 'refused', detail: `It cannot be sent: ${cause}.` }),
    taken(event) {
      keepResolution(store, answer, answer.payload, event, url)
      store.decisions.update(answer, { state: 'sent', detail: null, confirmedBy: [...latest().confirmedBy, url] })
    },
    refused(event, error) {
      const isWait = isAgentUnknown(error) && deliverersOf(store, [url], answer.id).length === 0
      if (!isWait) store.decisions.update(answer, { refusedBy: { ...latest().refusedBy, [url]: error.message } })
      // No other computer can answer the owner's own change, so it counts from now on, and resupply will deliver it.
      else if (answer.kind === 'change') keepResolution(store, answer, answer.payload, event)
      settle(store, relays.urls, answer)
      return isWait
    },
  }
}
