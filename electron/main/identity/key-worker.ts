import { parentPort, workerData } from 'node:worker_threads'
import { isRecord } from '../../../shared/protocol/base/json'
import { keyJobs, type KeyJobs } from './key-jobs'

function wipe(value: unknown): void {
  if (value instanceof Uint8Array) value.fill(0)
  else if (Array.isArray(value) || isRecord(value)) Object.values(value).forEach(wipe)
}

const { name, args } = workerData as { name: keyof KeyJobs; args: unknown[] }
const result: unknown = Reflect.apply(keyJobs[name], undefined, args)
parentPort?.postMessage(result)
wipe([args, result])
