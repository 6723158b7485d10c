import { checkBlock } from '../shared/archive/lines'
import { serveJobs } from '../shared/threads/worker-pool'

serveJobs(checkBlock)
