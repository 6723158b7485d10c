import { useRef, useState } from 'react'
import { isUnencryptedRemote } from '../../shared/protocol/events/relay-url'
import { Badge } from '../components/Badge'
import { Button } from '../components/Button'
import { RelayForm } from '../setup/RelayForm'
import { useShortcuts } from '../shortcuts/shortcuts'
import { bridge } from '../state/bridge'
import { RelayPhase, RelayProblem, useRelayState } from './RelayStatus'
import { RemoveRelayDialog } from './RemoveRelayDialog'
import { Row, Section } from './Section'

const OPEN_TO_ALL =
  'Anyone can see who writes to whom on this relay, though not what they write. It does not support NIP-AD, the standard that keeps drafts private.'

function Relay({ url, onRemove }: { url: string; onRemove: () => void }) {
  const title = (
    <>
      <code>{url}</code> {isUnencryptedRemote(url) && <Badge tone="warning">Not encrypted</Badge>}
    </>
  )
  return (
    <li className="stack">
      <Row title={title} note={useRelayState(url)?.isOpenToAll && OPEN_TO_ALL}>
        <RelayPhase url={url} />
        <Button size="small" aria-label={`Remove ${url}`} onClick={onRemove}>
          Remove
        </Button>
      </Row>
      <RelayProblem url={url} />
    </li>
  )
}

export function RelaysSection({ relays }: { relays: string[] }) {
  const [removing, setRemoving] = useState<string | null>(null)
  const field = useRef<HTMLInputElement>(null)
  const startAdding = (): void => field.current?.focus()
  useShortcuts('Settings', [
    { key: 'a', label: 'Add relay', run: startAdding },
    { key: 'r', label: 'Reconnect to the relays', run: () => void bridge.retryRelays({}) },
    ...relays.map((url) => ({ label: `Remove ${url}`, run: () => setRemoving(url) })),
  ])
  return (
    <Section
      title="Relays"
      about="A relay is a server that holds your agents’ drafts, and your answers, until they are read. Add one to reach agents on other computers."
    >
      {relays.length > 0 && (
        <ul aria-label="Your relays">
          {relays.map((url) => (
            <Relay key={url} url={url} onRemove={() => setRemoving(url)} />
          ))}
        </ul>
      )}
      <RelayForm field={field} />
      {removing && (
        <RemoveRelayDialog
          url={removing}
          remove={() => bridge.removeRelay({ url: removing })}
          onClose={() => setRemoving(null)}
        />
      )}
    </Section>
  )
}
