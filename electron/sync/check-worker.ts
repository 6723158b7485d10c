import { workerData } from 'node:worker_threads'
import type { Identity } from '../../shared/nostr/signatures'
import { serveJobs } from '../../shared/threads/worker-pool'
import { createChecker } from './check'

serveJobs(createChecker(workerData as Identity))
