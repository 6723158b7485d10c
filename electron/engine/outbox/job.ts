import type { RelayError } from '../../../shared/node/relay/relay-error'
import type { NostrEvent } from '../../../shared/protocol/events/event'

/** One event for one relay. `taken` and `refused` run inside a transaction. */
export type Job = {
  id: string
  /** The agent that the event is for, whose owner the relay must know. */
  agent?: string
  /** Signs at the last moment, inside a transaction. Gives nothing if the job has turned out to be needless. */
  sign(): NostrEvent | undefined
  /** Signing it went wrong, and would again. */
  broke?(cause: string): void
  taken(event: NostrEvent): void
  /** The relay will not take it. Says whether to try again when the agent appears there. */
  refused(event: NostrEvent, error: RelayError): boolean
}

/** A relay that enforces NIP-AD learns an agent's owner only from the agent, when that first connects. */
export const isAgentUnknown = ({ reply }: RelayError): boolean => reply.includes('not authorized for this agent owner')
