import { RESOLUTION_KIND } from '../../../shared/protocol/drafts/envelope'
import type { Signer } from '../../../shared/protocol/events/signer'
import type { Ingest, LiveRelay } from '../ingest/ingest'
import type { Model } from '../model/examination'
import { undoMsLeft, type Answer } from '../store/decision'
import { isAgentUnknown, type Job } from './job'
import type { RecordWriter } from './record-writer'
import { deliverersOf, owed } from './routes'
import { forgetTry, keepResolution, signAnswer } from './signing'
import { returnIfOutdated } from './outdated'
import { conclude, settle } from './settling'
import { inSendingOrder } from './turns'

export type Sending = {
  model: Model
  relays: Pick<Ingest, 'urls' | 'live'>
  signer: Signer
  records: RecordWriter
  caughtUp(): Promise<void>
}

/** A draft that came back and is decided again is a new job. */
export const jobIdOf = ({ id, serial }: Answer): string => `${id} ${serial}`

export function dueAnswers(
  sending: Sending,
  url: string,
  most: number,
  mustWait: (answer: Answer) => boolean,
): Answer[] {
  const due: Answer[] = []
  for (const answer of inSendingOrder(sending.model.store)) {
    if (due.length === most) break
    if (mustWait(answer) || !owed(sending.model.store, sending.relays.urls, answer).includes(url)) continue
    if (!sending.records.missingHolder(answer)) due.push(answer)
  }
  return due
}

/**
 * Another computer may have answered first, or an OK may have been lost. So the relay is asked before each try. Its
 * reply comes after whatever it had sent before, so nothing is signed while news is still on its way.
 */
export async function lookForAnswers(
  { signer, caughtUp }: Sending,
  relay: LiveRelay,
  answers: Answer[],
): Promise<void> {
  const ids = answers.map(({ id }) => id)
  await relay.connection.query([{ kinds: [RESOLUTION_KIND], '#p': [signer.pubkey], '#e': ids }], relay.take)
  await relay.settled()
  await caughtUp()
}

export function answerJob({ model, relays, signer, records }: Sending, url: string, due: Answer): Job {
  const { store } = model
  let answer = due
  const latest = (): Answer => store.decisions.answer(answer.id) ?? answer
  return {
    id: jobIdOf(due),
    agent: due.agent,
    sign() {
      const current = settle(store, relays.urls, due)
      if (!current || undoMsLeft(current) > 0 || !owed(store, relays.urls, current).includes(url)) return undefined
      if (current.reviewed && !current.signed) {
        // Its order, and the check against what the owner saw, need every acceptance so far.
        if (store.settings.isBehind || records.recordsFor(current).length > 0) return undefined
        if (!current.areRecordsWritten && returnIfOutdated(model, current)) return undefined
      }
      const signed = signAnswer(store, signer, current, url)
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
      else forgetTry(store, latest(), url)
      settle(store, relays.urls, answer)
      return isWait
    },
  }
}
