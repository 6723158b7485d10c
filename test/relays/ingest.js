// Ingest and its store, without the rest of the engine.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { doCurveJob } from '../../electron/engine/ingest/curve-work'
import { Ingest } from '../../electron/engine/ingest/ingest'
import { Store } from '../../electron/engine/store/store'
import { Vault } from '../../electron/engine/store/vault'
import { network } from '../../shared/node/relay/network'
import { tagValue } from '../../shared/protocol/events/event'
import { signerOf } from '../../shared/protocol/events/signer'
import { eventually } from '../support/engine'

/** Resolves once it is up to date, as does `restart`. `checked` lists the tasks of threads; `onJob` hears of each job. */
export async function startIngest(owner, ...relays) {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-ingest-'))
  const signer = signerOf(owner)
  const store = new Store(join(folder, 'console.sqlite'), new Vault(owner.secretKey), signer)
  const failures = []
  let stopping

  const side = {
    store,
    announced: [],
    checked: [],
    stop: () => stopping?.abort(),
    upToDate: () => eventually(() => failures[0] ?? side.ingest.state.phase).toBe('up-to-date'),
    async restart() {
      side.stop()
      stopping = new AbortController()
      side.announced = []
      const run = async (job) => {
        side.checked.push(...job)
        side.onJob?.()
        return doCurveJob(signer, job)
      }
      const threads = { capacity: 2, run, release() {} }
      const onFailure = (error) => failures.push(error)
      side.ingest = new Ingest({ store, signer, transport: network, threads, signal: stopping.signal, onFailure })
      side.ingest.choose({ urls: relays.map(({ url }) => url) })
      await side.upToDate()
    },
    isDelivered({ url }, event) {
      const { drafts } = store
      const seq =
        event.kind === 44300 ? drafts.get(event.id)?.seq : drafts.resolutionSeq(event.id, tagValue(event, 'e'))
      return seq !== undefined && store.relays.hasDelivered(url, seq)
    },
  }
  store.changes.listen(({ drafts }) => side.announced.push(...drafts))
  onTestFinished(() => {
    side.stop()
    store.close()
    rmSync(folder, { recursive: true, force: true })
    expect(failures).toEqual([])
  })
  await side.restart()
  return side
}
