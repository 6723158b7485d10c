import { useId, useState, type FormEvent } from 'react'
import type { Attested, Person } from '../../shared/api/inbox'
import { npubOf } from '../../shared/protocol/events/keys'
import { fail, messageOf } from '../../shared/protocol/base/result'
import { spellOut } from '../../shared/review/text/hidden'
import { Button } from '../components/Button'
import { CopyBlock } from '../components/CopyBlock'
import { Dialog } from '../components/Dialog'
import { Select, TextField } from '../components/fields'
import { PersonName } from '../components/PersonName'
import { bridge } from '../state/bridge'
import { environmentLines, firstCommand, KEY_COMMAND } from './agent-setup'

function Instructions({ attested, name, onClose }: { attested: Attested; name: string; onClose: () => void }) {
  const [relayUrl, setRelayUrl] = useState(attested.relayUrls[0] ?? '')
  const [channelId] = useState(() => crypto.randomUUID())
  const done = (
    <Button variant="primary" autoFocus onClick={onClose}>
      Done
    </Button>
  )
  return (
    <Dialog title="Agent added" isWide onClose={onClose} actions={done}>
      <p>
        <PersonName person={{ pubkey: attested.pubkey, name: name || null }} /> can now send you drafts.
      </p>
      {attested.relayUrls.length > 1 && (
        <Select label="Relay that it sends to" value={relayUrl} onChange={setRelayUrl}>
          {attested.relayUrls.map((url) => (
            <option key={url}>{url}</option>
          ))}
        </Select>
      )}
      <p>
        <strong>1. Paste these lines into the agent’s environment,</strong> where its secret key is in{' '}
        <code>BUZZ_PRIVATE_KEY</code>.
      </p>
      <CopyBlock label="the environment lines" text={environmentLines(attested, relayUrl)} />
      <p>
        <strong>2. Send a first draft from that shell.</strong> It appears in your inbox at once.
      </p>
      <CopyBlock label="the first command" text={firstCommand(name || 'My first agent', channelId)} />
      <p className="muted small">
        Any UUID serves as the channel. With Buzz, use the id of the channel that the agent works in.
      </p>
    </Dialog>
  )
}

/** `known` fills the form in, for a sender that has already written. */
export function AddAgentDialog({ known, onClose }: { known?: Person; onClose: () => void }) {
  const formId = useId()
  const [publicKey, setPublicKey] = useState(known ? npubOf(known.pubkey) : '')
  const [name, setName] = useState(spellOut(known?.name ?? ''))
  const [error, setError] = useState<string | null>(null)
  const [attested, setAttested] = useState<Attested | null>(null)

  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault()
    const result = await bridge.attest({ publicKey, name }).catch((cause: unknown) => fail(messageOf(cause)))
    if (result.ok) setAttested(result.value)
    else setError(result.error)
  }

  if (attested) return <Instructions attested={attested} name={name.trim()} onClose={onClose} />
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" type="submit" form={formId}>
        Attest
      </Button>
    </>
  )
  return (
    <Dialog title="Add agent" onClose={onClose} actions={actions}>
      <p className="muted">
        Attesting signs a statement that this agent is yours, which lets it send you drafts. It cannot be taken back, so
        attest only keys that you control.
      </p>
      <form id={formId} className="stack" onSubmit={(event) => void submit(event)}>
        <TextField
          label="Public key"
          autoFocus
          placeholder="npub1…"
          value={publicKey}
          error={error}
          onChange={(text) => {
            setPublicKey(text)
            setError(null)
          }}
        />
        <TextField label="Name (optional)" value={name} onChange={setName} />
      </form>
      {!known && (
        <>
          <p className="muted">
            No key yet? Run this in the agent’s shell. It keeps the secret key there, and prints the public one.
          </p>
          <CopyBlock label="the key command" text={KEY_COMMAND} />
          <p className="muted small">
            If the command is not found, run <code>npm link</code> once in your Countersign checkout.
          </p>
        </>
      )}
    </Dialog>
  )
}
