import { constants, getPriority, setPriority } from 'node:os'
import { workerData } from 'node:worker_threads'
import type { Identity } from '../../../shared/protocol/events/signatures'
import { signerOf } from '../../../shared/protocol/events/signer'
import { serveJobs } from '../../../shared/node/threads/worker-pool'
import { doCurveJob, type CurveJob } from './curve-work'

// These threads fill every core, and the window must come first. Only on Linux does a thread have its own priority.
if (process.platform === 'linux') setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL))

const owner = signerOf(workerData as Identity)
serveJobs((job: CurveJob) => doCurveJob(owner, job))
