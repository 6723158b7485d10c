// How the console finds and stops its built-in relay. It never signals a pid, which may be another program's by now.
// The relay leaves a card in the profile, greets each caller on its control port with the card's `greeting`, and stops
// when it is sent the card's `stopWord`. Only the profile's owner can read either.
import { once } from 'node:events'
import { connect, type Socket } from 'node:net'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { StoredFile } from '../files/stored-file'

export const RELAY_FLAG = '--built-in-relay'
export const PORT_SWITCH = 'relay-port'
export const OWNER_SWITCH = 'relay-owner'
export const LOOPBACK = '127.0.0.1'
const ANSWER_WITHIN_MS = 10_000

const cardShape = z.object({
  port: z.int(),
  controlPort: z.int().check(z.minimum(1), z.maximum(65_535)),
  greeting: z.string(),
  stopWord: z.string(),
  appVersion: z.string(),
  /** The public key that it admits. The relay of 0.1.0 named none, and admitted anyone. */
  owner: z.optional(z.string()),
})
export type RelayCard = z.infer<typeof cardShape>

/** What a relay that was just started writes to its standard output, after REPORT_PREFIX. */
export type StartReport = { state: 'running' | 'port-taken' } | { state: 'failed'; cause: string }
export const REPORT_PREFIX = 'report '

export const relayFolder = (profile: string): string => join(profile, 'relay')
export const relayCard = (profile: string): StoredFile<RelayCard> =>
  new StoredFile(join(relayFolder(profile), 'running.json'), 1, cardShape)

/** `ended` settles when the relay's process does, since that closes the connection. */
export type RunningProcess = { card: RelayCard; ended: Promise<void>; stop(): Promise<void> }

/** Whether the first line that arrives is this one. */
export function hears(socket: Socket, word: string): Promise<boolean> {
  const line = `${word}\n`
  let heard = ''
  return new Promise((resolve) => {
    socket.on('error', () => resolve(false)).on('close', () => resolve(false))
    socket.setEncoding('utf8').on('data', (text) => {
      if (heard.length < line.length) heard += text
      if (heard.length >= line.length) resolve(heard === line)
    })
  })
}

/** Gives null unless this profile's own relay answers. */
export async function findRelayProcess(profile: string): Promise<RunningProcess | null> {
  const stored = relayCard(profile).read()
  const card = stored.ok && stored.value
  if (!card) return null
  const socket = connect(card.controlPort, LOOPBACK).setTimeout(ANSWER_WITHIN_MS, () => socket.destroy())
  if (!(await hears(socket, card.greeting))) {
    socket.destroy()
    return null
  }
  socket.setTimeout(0)
  const ended = once(socket, 'close').then(
    () => {},
    () => {},
  )
  function stop(): Promise<void> {
    socket.setTimeout(ANSWER_WITHIN_MS).write(`${stopWord}\n`)
    return ended
  }
  const { stopWord } = card
  return { card, ended, stop }
}

export async function stopRelayProcess(profile: string): Promise<void> {
  await (await findRelayProcess(profile))?.stop()
}
