import { contextBridge, ipcRenderer } from 'electron'
import { CALL_CHANNEL, HELLO_CHANNEL, TOPIC_CHANNEL, type CallReply, type Hello, type Update } from './ipc/channels'

type Watcher = { topic: string; listener(json: string): void }

// Asking synchronously lets the first render show the true state, with no blank frame before it.
const hello: Hello = ipcRenderer.sendSync(HELLO_CHANNEL)
const watchers = new Set<Watcher>()
/** What a new watcher is given: a topic's latest value, or the patches that nobody has taken yet. */
const held = new Map<string, Update[]>()

function receive(update: Update): void {
  const { topic, json, isPatch } = update
  const listening = [...watchers].filter((watcher) => watcher.topic === topic)
  if (!isPatch) held.set(topic, [update])
  else if (listening.length === 0) held.set(topic, [...(held.get(topic) ?? []), update])
  for (const { listener } of listening) listener(json)
}

hello.updates.forEach(receive)
ipcRenderer.on(TOPIC_CHANNEL, (_event, update: Update) => receive(update))

function watch(topic: string, listener: Watcher['listener']): () => void {
  const watcher = { topic, listener }
  watchers.add(watcher)
  const updates = held.get(topic) ?? []
  if (updates[0]?.isPatch) held.delete(topic)
  for (const { json } of updates) listener(json)
  return () => void watchers.delete(watcher)
}

async function call(name: string, args: unknown): Promise<unknown> {
  const answer: CallReply = await ipcRenderer.invoke(CALL_CHANNEL, name, args)
  if ('error' in answer) throw new Error(answer.error)
  return answer.result
}

const calls = hello.calls.map((name) => [name, (args: unknown) => call(name, args)])
contextBridge.exposeInMainWorld('countersign', { ...Object.fromEntries(calls), watch })

// The first date on the page would take a whole frame to load the calendar. Here that happens while its script is fetched.
setTimeout(() => new Date().toLocaleDateString())
