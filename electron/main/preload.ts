import { contextBridge, ipcRenderer } from 'electron'
import { CALL_CHANNEL, HELLO_CHANNEL, TOPIC_CHANNEL, type Answer, type Hello } from './ipc/channels'

type Watcher = { topic: string; listener(json: string): void }

// Asking synchronously lets the first render show the true state, with no blank frame before it.
const hello: Hello = ipcRenderer.sendSync(HELLO_CHANNEL)
const latest = new Map(hello.topics)
const watchers = new Set<Watcher>()

ipcRenderer.on(TOPIC_CHANNEL, (_event, topic: string, json: string) => {
  latest.set(topic, json)
  for (const watcher of [...watchers]) if (watcher.topic === topic) watcher.listener(json)
})

function watch(topic: string, listener: Watcher['listener']): () => void {
  const watcher = { topic, listener }
  watchers.add(watcher)
  const json = latest.get(topic)
  if (json !== undefined) listener(json)
  return () => void watchers.delete(watcher)
}

async function call(name: string, args: unknown): Promise<unknown> {
  const answer: Answer = await ipcRenderer.invoke(CALL_CHANNEL, name, args)
  if ('error' in answer) throw new Error(answer.error)
  return answer.result
}

const calls = hello.calls.map((name) => [name, (args: unknown) => call(name, args)])
contextBridge.exposeInMainWorld('countersign', { ...Object.fromEntries(calls), watch })
