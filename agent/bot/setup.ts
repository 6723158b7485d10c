import { parseChannelId } from '../../shared/node/chat/channels'
import { serialiseManifest, type Manifest } from '../../shared/protocol/commands'
import type { Tag } from '../../shared/protocol/events/event'
import { parsePublicKey } from '../../shared/protocol/events/keys'
import { parseRelayUrl } from '../../shared/protocol/events/relay-url'
import { signerOf, type Signer } from '../../shared/protocol/events/signer'
import type { Result } from '../../shared/protocol/base/result'
import { AgentError, valueOr } from '../core/errors'
import { readCredentials, readRelayUrl, type AgentOptions } from '../core/credentials'
import type { BotCommand, BotPolicy, BotRequest } from './command'
import { defaultStateFolder, REMEMBERED_SECONDS } from './claims'

export type BotOptions = AgentOptions & {
  commands: readonly BotCommand[]
  /** In place of `relay`, to listen on several. */
  relays?: readonly string[]
  /** These also get the profile, inbox list and manifest. There are none by default. */
  indexers?: readonly string[]
  /** An npub or hex key. The default is the owner named by the auth tag. */
  owner?: string
  /** Who is obeyed. The default is `owner`. */
  allow?: BotPolicy
  /** Channel ids to listen in, besides those of which the relay lists the bot as a member. */
  channels?: readonly string[]
  /** Fields to set in the kind 0 profile. Its other fields are kept. */
  profile?: { name?: string; about?: string; picture?: string }
  /** Where the ids of commands that ran are kept. The default is ~/.local/state/countersign/bots. */
  stateFolder?: string
  /** A command that reaches the bot later than this is answered, but not run. The default is 900, and the most 86,400. */
  maxAgeSeconds?: number
  /** Hears of relay trouble, ignored commands and handlers that threw. The default prints to stderr. */
  onError?: (error: Error) => void
}

export type BotSetup = {
  signer: Signer
  authTag?: Tag
  owner?: string
  relays: string[]
  indexers: string[]
  channels: string[]
  /** Those whose public notes are read even when they do not mention the bot. */
  knownSenders: string[]
  profile: Record<string, unknown>
  manifest: Manifest
  manifestContent: string
  commands: Map<string, BotCommand & { permits(request: BotRequest): boolean | Promise<boolean> }>
  stateFolder: string
  maxAgeSeconds: number
  report(problem: string, cause?: unknown): void
}

const mistake = (message: string): AgentError => new AgentError('user_error', message)

const valid = <T>(option: string, result: Result<T>): T => valueOr(result, 'user_error', option)

const printError = ({ message, cause }: Error): void => console.error(message, ...(cause === undefined ? [] : [cause]))

/** Throws an `AgentError` that names the option at fault, before anything is sent. */
export function readSetup(options: BotOptions): BotSetup {
  const { maxAgeSeconds = 900, onError = printError } = options
  const credentials = readCredentials(options, (warning) => onError(new Error(warning)))
  const { identity, authTag, owner: attestedOwner } = credentials
  const owner = options.owner === undefined ? attestedOwner : valid('owner', parsePublicKey(options.owner))
  const owners = owner ? [owner] : []
  const knownSenders = new Set(owners)

  function compile(policy: BotPolicy): (request: BotRequest) => boolean | Promise<boolean> {
    if (typeof policy === 'function') return policy
    if (policy === 'anyone') return () => true
    if (typeof policy === 'string' && policy !== 'owner')
      throw mistake("allow: give 'owner', 'anyone', a list of keys or a function.")
    const keys = [...owners, ...(policy === 'owner' ? [] : policy.map((key) => valid('allow', parsePublicKey(key))))]
    if (keys.length === 0) throw mistake('The bot has no owner to obey. Give `authTag` (or BUZZ_AUTH_TAG), or `owner`.')
    for (const key of keys) knownSenders.add(key)
    return ({ sender }) => keys.includes(sender)
  }

  const published = serialiseManifest(options)
  if (!published.ok) throw mistake(`commands: ${published.error}.`)
  const commands: BotSetup['commands'] = new Map()
  for (const command of options.commands) {
    if (typeof command.run !== 'function') throw mistake(`commands: /${command.name} has no run function.`)
    commands.set(command.name, { ...command, permits: compile(command.allow ?? options.allow ?? 'owner') })
  }
  if (!(maxAgeSeconds > 0 && maxAgeSeconds <= REMEMBERED_SECONDS))
    throw mistake(`maxAgeSeconds: give a number above 0 and up to ${REMEMBERED_SECONDS}.`)
  const relays = (options.relays ?? []).map((url) => valid('relays', parseRelayUrl(url)))

  return {
    signer: signerOf(identity),
    authTag,
    owner,
    relays: relays.length > 0 ? [...new Set(relays)] : [readRelayUrl(options.relay, credentials)],
    indexers: (options.indexers ?? []).map((url) => valid('indexers', parseRelayUrl(url))),
    channels: (options.channels ?? []).map((id) => valid('channels', parseChannelId(id))),
    knownSenders: [...knownSenders],
    profile: Object.fromEntries(Object.entries({ ...options.profile, bot: true }).filter(([, value]) => value != null)),
    manifest: published.manifest,
    manifestContent: published.content,
    commands,
    stateFolder: options.stateFolder ?? defaultStateFolder(),
    maxAgeSeconds,
    report: (problem, cause) => onError(new Error(problem, cause === undefined ? {} : { cause })),
  }
}
