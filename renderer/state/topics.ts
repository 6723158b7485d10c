import { create } from 'zustand'
import type { Topics } from '../../shared/api/calls'
import { bridge } from './bridge'
import { reportDrawn } from './drawn'

const useTopics = create<Partial<Topics>>(() => ({}))
const watched = new Set<keyof Topics>()

// The first screen is the stored queue, or whatever the owner must do before there is one.
useTopics.subscribe(({ session, queue }) => {
  if (session && session.phase !== 'opening' && (session.phase !== 'ready' || queue)) reportDrawn()
})

/** Gives the function that stops watching. */
export const watchTopic = <Name extends keyof Topics>(topic: Name, listener: (value: Topics[Name]) => void) =>
  bridge.watch(topic, (json) => listener(JSON.parse(json) as Topics[Name]))

/** A topic is watched from its first use on, so a screen that comes back has its value at once. */
function ensureWatched(topic: keyof Topics): void {
  if (watched.has(topic)) return
  watched.add(topic)
  watchTopic(topic, (value) => useTopics.setState({ [topic]: value }))
}

/** The topic's latest value, or undefined until the first one arrives. */
export function useTopic<Name extends keyof Topics>(topic: Name): Topics[Name] | undefined {
  ensureWatched(topic)
  return useTopics((topics) => topics[topic] as Topics[Name] | undefined)
}
