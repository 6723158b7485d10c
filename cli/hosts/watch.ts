import { watchFiles } from '../../agent/files'
import { withAgent, type AgentFlags } from '../common/agent'
import { fileOptions, type FileFlags } from './file-flags'
import { eventPrinter } from './file-lines'

export type WatchFlags = AgentFlags & FileFlags & { json?: boolean }

export const runWatch = (paths: string[], flags: WatchFlags): Promise<number> =>
  withAgent(flags, async (agent) => {
    const stopping = new AbortController()
    for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => stopping.abort())
    const onEvent = eventPrinter(flags.json, process.stdout)
    await watchFiles(agent, { ...fileOptions(paths, flags), onEvent, signal: stopping.signal })
    return 0
  })
