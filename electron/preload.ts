import { contextBridge, ipcRenderer } from 'electron'
import { CALL_CHANNEL, HELLO_CHANNEL, TOPIC_CHANNEL, type Answer, type Hello } from './ipc/channels'

type Watcher = { topic: string; listener(value: unknown): void }

// Asking synchronously lets the first render show the true state, with no blank frame before it.
const hello: Hello = ipcRenderer.sendSync(HELLO_CHANNEL)
const latest = new Map(hello.topics)
const watchers = new Set<Watcher>()

ipcRenderer.on(TOPIC_CHANNEL, (_event, topic: string, value: unknown) => {
  latest.set(topic, value)
  for (const watcher of [...watchers]) if (watcher.topic === topic) watcher.listener(value)
})

function watch(topic: string, listener: Watcher['listener']): () => void {
  const watcher = { topic, listener }
  watchers.add(watcher)
  if (latest.has(topic)) listener(latest.get(topic))
  return () => void watchers.delete(watcher)
}

async function call(name: string, args: unknown): Promise<unknown> {
  const answer: Answer = await ipcRenderer.invoke(CALL_CHANNEL, name, args)
  if ('error' in answer) throw new Error(answer.error)
  return answer.result
}

const calls = hello.calls.map((name) => [name, (args: unknown) => call(name, args)])
contextBridge.exposeInMainWorld('countersign', { ...Object.fromEntries(calls), watch })
