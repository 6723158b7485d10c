// Keeps each draft's work in the engine, encrypted, so that neither closing the window nor a crash loses it.
import { useEffect } from 'react'
import { create } from 'zustand'
import { fail, messageOf } from '../../shared/protocol/base/result'
import { bridge } from '../state/bridge'
import { isUntouched, UNTOUCHED, writtenComments, type Work } from './work'

/** `work` is undefined until it has been read. `problem` says why it could not be read, or else saved. */
type Entry = { work?: Work; problem?: string | undefined }

const NOT_READ: Entry = {}
const useEntries = create<Record<string, Entry>>(() => ({}))
const entryOf = (key: string): Entry => useEntries.getState()[key] ?? NOT_READ
const setEntry = (key: string, change: Entry): void => useEntries.setState({ [key]: { ...entryOf(key), ...change } })

async function read(key: string): Promise<void> {
  try {
    const saved = await bridge.savedWork({ key })
    const work = saved === null ? UNTOUCHED : { ...UNTOUCHED, ...(JSON.parse(saved) as Partial<Work>) }
    if (!entryOf(key).work) setEntry(key, { work, problem: undefined })
  } catch (error) {
    setEntry(key, { problem: messageOf(error) })
  }
}

/** `key` is a draft's id, or a name for work that belongs to no single draft. */
export function useWork(key: string): Entry {
  useEffect(() => {
    if (!entryOf(key).work) void read(key)
  }, [key])
  return useEntries((entries) => entries[key] ?? NOT_READ)
}

const beingWritten = new Set<string>()

/** Writes at once, with no delay in which closing the window could lose a key, and again if more was typed meanwhile. */
async function write(key: string): Promise<void> {
  const { work } = entryOf(key)
  if (!work || beingWritten.has(key)) return
  beingWritten.add(key)
  const text = isUntouched(work) ? null : JSON.stringify({ ...work, comments: writtenComments(work) })
  const result = await bridge.saveWork({ key, work: text }).catch((error: unknown) => fail(messageOf(error)))
  beingWritten.delete(key)
  const problem = result.ok ? undefined : result.error
  if (problem !== entryOf(key).problem) setEntry(key, { problem })
  if (entryOf(key).work !== work) await write(key)
}

export type UpdateWork = (change: (work: Work) => Work) => void

/** Work that has not been read yet is left alone, so that it is never overwritten unseen. */
export function updateWork(key: string, change: (work: Work) => Work): void {
  const { work } = entryOf(key)
  if (!work) return
  setEntry(key, { work: change(work) })
  void write(key)
}
