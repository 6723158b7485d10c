import { useState } from 'react'
import { isUnencryptedRemote } from '../../shared/protocol/events/relay-url'
import { Badge } from '../components/Badge'
import { Button } from '../components/Button'
import { RelayForm } from '../setup/RelayForm'
import { bridge } from '../state/bridge'
import { RelayBadge, RelayProblem } from './RelayStatus'
import { RemoveRelayDialog } from './RemoveRelayDialog'
import { Section } from './Section'

export function RelaysSection({ relays }: { relays: string[] }) {
  const [removing, setRemoving] = useState<string | null>(null)
  return (
    <Section title="Relays" about="Drafts are read from every relay. A decision goes back to those that delivered it.">
      {relays.length > 0 && (
        <ul className="card relay-list" aria-label="Your relays">
          {relays.map((url) => (
            <li key={url} className="stack">
              <div className="cluster">
                <code className="relay-address">{url}</code>
                {isUnencryptedRemote(url) && <Badge tone="warning">Not encrypted</Badge>}
                <RelayBadge url={url} />
                <Button size="small" aria-label={`Remove ${url}`} onClick={() => setRemoving(url)}>
                  Remove
                </Button>
              </div>
              <RelayProblem url={url} />
            </li>
          ))}
        </ul>
      )}
      <RelayForm />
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
