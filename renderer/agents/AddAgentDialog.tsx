import { useId, useState, type FormEvent } from 'react'
import type { Attested } from '../../shared/api/agents'
import { fail, messageOf, type Result } from '../../shared/protocol/base/result'
import { npubOf } from '../../shared/protocol/events/keys'
import type { Person } from '../../shared/review/agents/people'
import { describeDisguise, spellOut } from '../../shared/review/text/hidden'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { CopyBlock } from '../components/CopyBlock'
import { Dialog } from '../components/Dialog'
import { TextField } from '../components/fields'
import { bridge } from '../state/bridge'
import { navigate, usePlace } from '../state/navigation'
import './dialogs.css'
import { InviteDialog } from './InviteDialog'
import { OwnKeyDialog } from './OwnKeyDialog'
import { PromptField } from './PromptField'

const KEY_COMMAND = 'eval "$(countersign keygen --env)"'

/** `known` fills the form in, for an agent that has a key already. */
export function AddAgentDialog({ known, onClose }: { known?: Person; onClose: () => void }) {
  const formId = useId()
  const [hasOwnKey, setHasOwnKey] = useState(known !== undefined)
  const [form, setForm] = useState({
    name: spellOut(known?.name ?? ''),
    prompt: '',
    publicKey: known ? npubOf(known.pubkey) : '',
  })
  const [error, setError] = useState<string | null>(null)
  const [isBusy, setBusy] = useState(false)
  const [added, setAdded] = useState<Attested | { pubkey: string } | null>(null)
  const name = form.name.trim()

  function change(fields: Partial<typeof form>): void {
    setForm((earlier) => ({ ...earlier, ...fields }))
    setError(null)
  }

  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault()
    if (isBusy) return
    setBusy(true)
    const prompt = form.prompt.trim() === '' ? '' : form.prompt
    const adding: Promise<Result<{ pubkey: string }>> = hasOwnKey
      ? bridge.attest({ publicKey: form.publicKey, name, prompt })
      : bridge.inviteAgent({ name, prompt })
    const result = await adding.catch((cause: unknown) => fail(messageOf(cause)))
    setBusy(false)
    if (!result.ok) return setError(result.error)
    setAdded(result.value)
    if (usePlace.getState().screen === 'agents') navigate({ screen: 'agents', agent: result.value.pubkey })
  }

  if (added)
    return 'authTag' in added ? (
      <OwnKeyDialog attested={added} name={name} onClose={onClose} />
    ) : (
      <InviteDialog pubkey={added.pubkey} name={name} onClose={onClose} />
    )
  const actions = (
    <>
      {!known && (
        <Button variant="quiet" className="dialog-aside" onClick={() => setHasOwnKey(!hasOwnKey)}>
          {hasOwnKey ? 'Use an invite' : 'It has its own key'}
        </Button>
      )}
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" type="submit" form={formId}>
        {hasOwnKey ? 'Add' : 'Create invite'}
      </Button>
    </>
  )
  const disguise = describeDisguise(form.prompt)
  return (
    <Dialog title="Add agent" onClose={onClose} actions={actions}>
      <form id={formId} className="stack" onSubmit={(event) => void submit(event)}>
        <TextField label="Name" autoFocus value={form.name} onChange={(typed) => change({ name: typed })} />
        {hasOwnKey && (
          <TextField
            label="Public key"
            placeholder="npub1…"
            description="Adding signs a statement that this key is your agent’s, so add only keys that you control."
            value={form.publicKey}
            onChange={(publicKey) => change({ publicKey })}
          />
        )}
        {hasOwnKey && !known && (
          <>
            <p className="muted small">To make a key in the agent’s shell, and print its public half:</p>
            <CopyBlock label="the key command" text={KEY_COMMAND} />
          </>
        )}
        {!known && (
          <PromptField
            label="Prompt (optional)"
            description="What it runs today, or should run. You sign this as its first version."
            value={form.prompt}
            onChange={(prompt) => change({ prompt })}
          />
        )}
        {disguise && (
          <Banner tone="warning" title="Disguised text.">
            Line {disguise.line} of the prompt has {disguise.what}.
          </Banner>
        )}
        {error && (
          <p className="field-error" role="alert">
            {error}
          </p>
        )}
      </form>
    </Dialog>
  )
}
