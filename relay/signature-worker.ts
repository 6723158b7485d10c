import { serveJobs } from '../shared/threads/worker-pool'
import { checkClaims } from './signature-checks'

serveJobs(checkClaims)
