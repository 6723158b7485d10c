import { checkBlock } from './lines'
import { serveJobs } from '../threads/worker-pool'

serveJobs(checkBlock)
