import { RelayError } from '../../shared/node/relay/relay-error'
import type { Result } from '../../shared/protocol/base/result'

/** Buzz's categories, `incomplete_history` for an accepted draft that can no longer be read, and `revoked`. */
export type AgentErrorCode =
  | 'user_error'
  | 'key_error'
  | 'auth_error'
  | 'relay_error'
  | 'network_error'
  | 'delivery_unknown'
  | 'incomplete_history'
  | 'revoked'

/** The message names the cause and the fix, and never holds a key or a prompt. */
export class AgentError extends Error {
  override name = 'AgentError'

  constructor(
    readonly code: AgentErrorCode,
    message: string,
    /** The same call may work later, and is safe to repeat. */
    readonly retryable = false,
  ) {
    super(message)
  }
}

export function valueOr<T>(result: Result<T>, code: AgentErrorCode, context: string): T {
  if (!result.ok) throw new AgentError(code, `${context}: ${result.error}`)
  return result.value
}

export const UNKNOWN_REQUEST = 'unknown request_id'

export const revokedError = (witness: string): AgentError =>
  new AgentError(
    'revoked',
    `${witness} has revoked this agent's key. Ask the owner for a new invite, and run \`countersign join --replace\`.`,
  )

/** Countersign's relay words its refusal so. A certificate or a token can be revoked too, in another relay's words. */
export const saysRevoked = (error: unknown): boolean =>
  error instanceof RelayError && /\brevoked\b/.test(error.reply) && /\b(owner|key)\b/.test(error.reply)

export const revokedByRelay = (): AgentError => revokedError('The relay says that the owner')

const ADVICE: [reply: string, code: AgentErrorCode, advice: string][] = [
  [
    'not authorized for this agent owner',
    'auth_error',
    'It has not recorded this owner for this key. A relay keeps the first owner that it saw, so a new owner needs a new ' +
      "agent key. A closed Buzz relay records none for its direct members: have the agent's own membership removed.",
  ],
  [
    'unknown event kind',
    'relay_error',
    'It does not support NIP-AD. Use the relay built into the console, or run `countersign relay`.',
  ],
]

/** Leaves anything but a relay's fault as it is. */
export function explained(error: unknown): unknown {
  if (!(error instanceof RelayError)) return error
  if (saysRevoked(error)) return revokedByRelay()
  const [, code, advice] = ADVICE.find(([reply]) => error.reply.includes(reply)) ?? []
  if (code) return new AgentError(code, `The relay refused: ${error.reply}. ${advice}`)
  switch (error.fault) {
    case 'not-a-member':
      return new AgentError(
        'auth_error',
        "This key is not let into the relay. Set BUZZ_AUTH_TAG, and ask the relay's operator to allow the owner.",
      )
    case 'sign-in':
    case 'clock':
      return new AgentError('auth_error', error.message)
    case 'refused':
      return new AgentError('relay_error', error.message)
    case 'rate-limited':
    case 'relay-error':
      return new AgentError('relay_error', error.message, true)
    default:
      return new AgentError('network_error', error.message, error.fault !== 'certificate')
  }
}

/** The relay is away or busy, and has not refused anything. */
export function isOutage(error: unknown): boolean {
  const problem = explained(error)
  return problem instanceof AgentError && (problem.retryable || problem.code === 'network_error')
}
