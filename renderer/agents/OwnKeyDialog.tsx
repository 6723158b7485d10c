import { useState } from 'react'
import type { Attested } from '../../shared/api/agents'
import { Button } from '../components/Button'
import { CopyBlock } from '../components/CopyBlock'
import { Dialog } from '../components/Dialog'
import { Select } from '../components/Select'
import { PersonName } from '../components/text/PersonName'

/** For a POSIX shell, in which nothing between single quotes is special but the quote itself. */
const shellQuoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`

/** What an agent that brought its own key needs in its environment. */
export function OwnKeyDialog({ attested, name, onClose }: { attested: Attested; name: string; onClose(): void }) {
  const { pubkey, relayUrls, authTag } = attested
  const [relayUrl, setRelayUrl] = useState(relayUrls[0] ?? '')
  const lines = `export BUZZ_RELAY_URL=${shellQuoted(relayUrl)}\nexport BUZZ_AUTH_TAG=${shellQuoted(authTag)}`
  const done = (
    <Button variant="primary" autoFocus onClick={onClose}>
      Done
    </Button>
  )
  return (
    <Dialog title="Agent added" isWide onClose={onClose} actions={done}>
      <p>
        <PersonName person={{ pubkey, name: name || null }} /> can now send you drafts. Put these lines in its
        environment, beside its secret key in <code>BUZZ_PRIVATE_KEY</code>.
      </p>
      {relayUrls.length > 1 && (
        <Select
          label="Relay that it will use"
          options={relayUrls.map((value) => ({ value, label: value }))}
          value={relayUrl}
          onChange={setRelayUrl}
        />
      )}
      <CopyBlock label="the environment lines" text={lines} />
      <p className="muted">
        Then <code>countersign status</code> in that shell checks the connection.
      </p>
    </Dialog>
  )
}
