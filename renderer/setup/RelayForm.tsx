import { useState, type Ref } from 'react'
import { fail, type Result } from '../../shared/protocol/base/result'
import { Button } from '../components/Button'
import { Checkbox } from '../components/Checkbox'
import { TextField } from '../components/fields'
import { bridge } from '../state/bridge'
import { Form, FormButtons } from './forms'
import { useAction } from './useAction'

/** In the first run, an empty address means the built-in relay. */
export function RelayForm({ isFirstRun = false, field }: { isFirstRun?: boolean; field?: Ref<HTMLInputElement> }) {
  const [address, setAddress] = useState('')
  /** Null until an address turns out to need it. The permission holds for that address alone. */
  const [allowUnencrypted, setAllowUnencrypted] = useState<boolean | null>(null)
  const action = useAction()

  function changeAddress(text: string): void {
    setAddress(text)
    setAllowUnencrypted(null)
    action.clearError()
  }

  async function add(): Promise<Result<null>> {
    if (isFirstRun && address.trim() === '') return bridge.startBuiltInRelay({})
    const added = await bridge.addRelay({ address, allowUnencrypted: allowUnencrypted ?? false })
    if (added.ok) changeAddress('')
    else if (added.error.unencrypted) setAllowUnencrypted(false)
    return added.ok ? added : fail(added.error.message)
  }

  return (
    <Form onSubmit={() => action.run(add)}>
      <div className="relay-entry">
        <TextField
          ref={field}
          label="Relay URL"
          autoFocus={isFirstRun}
          maxLength={2000}
          placeholder="wss://relay.example.com"
          description={
            isFirstRun
              ? 'Leave it empty to use the built-in relay. That serves agents on this computer, and keeps taking their drafts after you quit.'
              : undefined
          }
          value={address}
          onChange={changeAddress}
          error={action.error}
        />
        {!isFirstRun && (
          <Button type="submit" aria-disabled={action.isBusy}>
            Add relay
          </Button>
        )}
      </div>
      {allowUnencrypted !== null && (
        <Checkbox
          label="Allow an unencrypted connection to this relay"
          checked={allowUnencrypted}
          onChange={setAllowUnencrypted}
        />
      )}
      {isFirstRun && <FormButtons label="Open inbox" busyText="Saving…" action={action} />}
    </Form>
  )
}
