import { release } from 'node:os'
import { app, clipboard } from 'electron'
import { isLoopbackHost } from '../../../shared/protocol/events/relay-url'
import type { TopicBoard } from '../ipc/topics'
import { recentLogLines } from '../files/log'

/** The one kind of log line that is known to hold nothing but names from our own code. */
const ERROR_LINE = /^\S+ [\w ]+: \w*Error \w* at [\w.:< -]*$/

/** Built from counts and fixed words alone: no key, name, address, path or relay's message can get in. */
function diagnostics(topics: TopicBoard): string {
  const [session, settings] = [topics.get('session'), topics.get('settings')]
  const [sync, queue] = [topics.get('sync'), topics.get('queue')]
  const states = Map.groupBy(topics.get('decisions') ?? [], ({ state }) => state)
  const relays = (sync?.relays ?? []).map(({ url, phase, problem }, index) => {
    const { protocol, hostname } = new URL(url)
    const place = isLoopbackHost(hostname) ? 'loopback' : 'remote'
    return `Relay ${index + 1}: ${protocol}// ${place}, ${phase}${problem ? `, ${problem.fault}` : ''}`
  })
  return [
    `Countersign ${app.getVersion()}${app.isPackaged ? '' : ' (unpackaged)'}`,
    `Electron ${process.versions.electron}, ${process.platform} ${release().split('-')[0]} ${process.arch}`,
    `Running for ${Math.round(process.uptime() / 60)} min`,
    `Session: ${session?.phase}${session && 'trouble' in session ? `, ${session.trouble}` : ''}`,
    ...(session && 'owner' in session ? [`Key storage: ${session.owner.storage}`] : []),
    `Built-in relay: ${settings?.builtIn?.state ?? 'not used'}`,
    ...(sync ? [`Sync: ${sync.phase}, ${sync.received} received, ${sync.checked} checked`, ...relays] : []),
    ...(queue
      ? [`Drafts: ${queue.pending} pending, ${queue.unverified.length} unverified, ${queue.rejected} rejected`]
      : []),
    ...[...states].map(([state, { length }]) => `Decisions ${state}: ${length}`),
    ...recentLogLines(500)
      .filter((line) => ERROR_LINE.test(line))
      .slice(-10),
  ].join('\n')
}

export function copyDiagnostics(topics: TopicBoard): string {
  const text = diagnostics(topics)
  void clipboard.writeText(text)
  return text
}
