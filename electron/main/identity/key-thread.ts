import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { bundlePath } from '../files/bundle'
import type { KeyJobs } from './key-jobs'

/** Runs one job on a thread that then ends, so that the window never waits for scrypt and its memory is given back. */
export async function runKeyJob<Name extends keyof KeyJobs>(
  name: Name,
  ...args: Parameters<KeyJobs[Name]>
): Promise<ReturnType<KeyJobs[Name]>> {
  const [result] = await once(new Worker(bundlePath('key-worker.cjs'), { workerData: { name, args } }), 'message')
  return result
}
