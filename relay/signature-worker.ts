import { serveJobs } from '../shared/node/threads/worker-pool'
import { checkClaims } from './signature-checks'

serveJobs(checkClaims)
