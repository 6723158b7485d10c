import { create } from 'zustand'
import type { Topics } from '../../shared/api/calls'
import { patchDecisions, patchQueue } from '../../shared/api/patches'
import { bridge } from './bridge'
import { reportDrawn } from './drawn'

const useTopics = create<Partial<Topics>>(() => ({}))
const watched = new Set<keyof Topics>(['queue', 'decisions'])

// The first screen is the stored queue, or whatever the owner must do before there is one.
useTopics.subscribe(({ session, queue }) => {
  if (session && session.phase !== 'opening' && (session.phase !== 'ready' || queue)) reportDrawn()
})

// These two arrive as patches, so none may be missed.
bridge.watch('queue', (json) => useTopics.setState(({ queue }) => ({ queue: patchQueue(queue, JSON.parse(json)) })))
bridge.watch('decisions', (json) =>
  useTopics.setState(({ decisions }) => ({ decisions: patchDecisions(decisions, JSON.parse(json)) })),
)

/** A topic is watched from its first use on, so a screen that comes back has its value at once. */
function ensureWatched(topic: keyof Topics): void {
  if (watched.has(topic)) return
  watched.add(topic)
  bridge.watch(topic, (json) => useTopics.setState({ [topic]: JSON.parse(json) }))
}

/** Calls the listener with the latest value, and then with each new one. Gives the function that stops this. */
export function watchTopic<Name extends keyof Topics>(
  topic: Name,
  listener: (value: Topics[Name]) => void,
): () => void {
  ensureWatched(topic)
  const tell = (topics: Partial<Topics>, before: Partial<Topics>): void => {
    if (topics[topic] !== before[topic]) listener(topics[topic] as Topics[Name])
  }
  tell(useTopics.getState(), {})
  return useTopics.subscribe(tell)
}

/** The topic's latest value, or undefined until the first one arrives. */
export function useTopic<Name extends keyof Topics>(topic: Name): Topics[Name] | undefined {
  ensureWatched(topic)
  return useTopics((topics) => topics[topic] as Topics[Name] | undefined)
}
