import { useState, type ReactNode } from 'react'
import type { AgentDetail } from '../../shared/api/agents'
import { fail, messageOf } from '../../shared/protocol/base/result'
import { ConfirmDialog } from '../components/Dialog'
import { Icon } from '../components/Icon'
import { AgentText } from '../components/text/AgentText'
import { bridge } from '../state/bridge'
import { navigate } from '../state/navigation'
import { useTopic } from '../state/topics'
import { Problems } from './SignBar'
import { nameOf } from './wording'

type Props = { agent: AgentDetail; replace: boolean; onClose(): void }

function Effect({ isStopped, children }: { isStopped: boolean; children: ReactNode }) {
  return (
    <li data-tone={isStopped ? 'success' : 'warning'}>
      <Icon name={isStopped ? 'check' : 'warning'} />
      <span>{children}</span>
    </li>
  )
}

function Effects({ relays }: Pick<AgentDetail, 'relays'>) {
  const builtIn = useTopic('settings')?.builtIn?.url
  return (
    <ul className="revoke-effects">
      <Effect isStopped>Its drafts are set aside on all your computers, with no notification.</Effect>
      <Effect isStopped>
        Its <code>countersign run</code> and <code>watch</code> stop once they reach a relay.
      </Effect>
      {relays.map(({ url, refusesRevoked }) => (
        <Effect key={url} isStopped={refusesRevoked}>
          <strong>{url === builtIn ? 'The built-in relay' : url}</strong>{' '}
          {refusesRevoked
            ? 'disconnects the key, and refuses it from then on.'
            : 'has not said that it refuses revoked keys. The key may still connect, write and read there; ask whoever runs it to block the key.'}
        </Effect>
      ))}
      <Effect isStopped={false}>
        Whoever has the key keeps what it has read, and can go on running the agent by other means.
      </Effect>
    </ul>
  )
}

export function RevokeDialog({ agent, replace, onClose }: Props) {
  const [problem, setProblem] = useState<string | null>(null)
  const [isBusy, setBusy] = useState(false)
  const isRevoked = agent.state === 'revoked'
  async function revoke(): Promise<void> {
    if (isBusy) return
    setBusy(true)
    const revoked = await bridge
      .revoke({ agent: agent.pubkey, replace })
      .catch((error: unknown) => fail(messageOf(error)))
    setBusy(false)
    if (!revoked.ok) return setProblem(revoked.error)
    onClose()
    const { replacedBy } = revoked.value
    // Opening the invite at once would cover Undo.
    if (replacedBy) navigate({ screen: 'agents', agent: replacedBy })
  }
  const title = <AgentText text={`${replace ? 'Replace the key of' : 'Revoke'} ${nameOf(agent)}?`} isOneLine />
  return (
    <ConfirmDialog title={title} isDangerous={!isRevoked} onClose={onClose} onConfirm={() => void revoke()}>
      <p>
        {replace && 'You get an invite for a new key with the same settings and files. '}
        {replace ? 'The old' : 'Its'} key {isRevoked ? 'stays revoked' : 'is cut off for good'}, and its history stays.
        You can undo for a few seconds.
      </p>
      {!isRevoked && <Effects relays={agent.relays} />}
      <Problems problems={problem ? [problem] : []} />
    </ConfirmDialog>
  )
}
