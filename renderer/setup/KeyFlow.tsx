import { useState } from 'react'
import type { KeepProblem, StagedKey } from '../../shared/api/session'
import { npubOf } from '../../shared/protocol/events/keys'
import { fail, ok, type Result } from '../../shared/protocol/base/result'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { Checkbox } from '../components/Checkbox'
import { AgentText } from '../components/text/AgentText'
import { bridge } from '../state/bridge'
import { ActionError, AskPassphrase, NewPassphrase } from './forms'
import { PasteKey } from './PasteKey'
import { useAction } from './useAction'
import './setup.css'

type Key = Extract<StagedKey, { kind: 'key' }>
type Step =
  | { name: 'choose' | 'paste' | 'decrypt' }
  | { name: 'confirm'; key: Key; current: string }
  | { name: 'keychain-trouble'; key: Key; problem: KeepProblem }
  | { name: 'passphrase'; key: Key }

type Props = {
  /** The profile's present key, which another replaces only after a confirmation. */
  current: string | null
  start: 'choose' | 'paste'
  prefersPassphrase?: boolean
  /** Called as a new key, and not an imported one, is about to be kept. */
  onNewKey?: (pubkey: string) => void
  /** Leaves the flow. Without it, Back returns to the first step. */
  onCancel?: () => void
}

const FIRST_KEY =
  'A key signs your decisions, so there is no account. If your agents already know you, from Buzz or another computer, import that key.'
const ANOTHER_KEY = 'Your agents know only your present key. You see both keys, and confirm, before anything changes.'

/** Takes a key from creating or importing to safe keeping. Once it is kept the session moves on, which ends the flow. */
export function KeyFlow({ current, start, prefersPassphrase = false, onNewKey, onCancel }: Props) {
  const [step, setStep] = useState<Step>({ name: start })
  const [wantsPassphrase, setWantsPassphrase] = useState(prefersPassphrase)
  const action = useAction()

  async function keep(key: Key, passphrase: string | null): Promise<Result<null>> {
    const kept = await bridge.keepStagedKey({ pubkey: key.pubkey, passphrase })
    if (kept.ok) return kept
    if (!kept.error.keychain) return fail(kept.error.message)
    setStep({ name: 'keychain-trouble', key, problem: kept.error })
    return ok(null)
  }

  async function protect(key: Key): Promise<Result<null>> {
    if (!wantsPassphrase) return keep(key, null)
    setStep({ name: 'passphrase', key })
    return ok(null)
  }

  async function createKey(): Promise<Result<StagedKey>> {
    const staged = await bridge.stageNewKey({})
    if (staged.ok && staged.value.kind === 'key') onNewKey?.(staged.value.pubkey)
    return staged
  }

  async function advance(staging: Promise<Result<StagedKey | null>>): Promise<Result<unknown>> {
    const staged = await staging
    if (!staged.ok || !staged.value) return staged
    const key = staged.value
    if (key.kind === 'encrypted') setStep({ name: 'decrypt' })
    else if (current && key.pubkey !== current) setStep({ name: 'confirm', key, current })
    else return protect(key)
    return staged
  }

  function leave(): void {
    void bridge.discardStagedKey({})
    action.clearError()
    if (onCancel) onCancel()
    else setStep({ name: start })
  }
  const leaveButton = (
    <Button autoFocus={step.name === 'confirm'} onClick={leave}>
      {onCancel ? 'Cancel' : 'Back'}
    </Button>
  )

  const passphraseChoice = (
    <Checkbox
      label="Protect the key with a passphrase"
      description="You type it at each start. Otherwise the key goes in this computer’s keychain, where a program that runs as you may be able to read it."
      checked={wantsPassphrase}
      onChange={setWantsPassphrase}
    />
  )

  switch (step.name) {
    case 'choose':
      return (
        <div className="stack">
          <div className="cluster">
            <Button variant="primary" autoFocus onClick={() => action.run(() => advance(createKey()))}>
              Create a new key
            </Button>
            <Button onClick={() => setStep({ name: 'paste' })}>Import key</Button>
            {onCancel && leaveButton}
          </div>
          <p className="muted" aria-live="polite">
            {action.isBusy ? 'Making your key…' : current ? ANOTHER_KEY : FIRST_KEY}
          </p>
          <div className="setup-foot">{passphraseChoice}</div>
          <ActionError action={action} />
        </div>
      )
    case 'paste':
      return (
        <PasteKey advance={advance} choice={passphraseChoice}>
          {leaveButton}
        </PasteKey>
      )
    case 'decrypt':
      return (
        <div className="stack">
          <p>This backup is encrypted. Give the passphrase that it was saved with.</p>
          <AskPassphrase label="Continue" onSubmit={(passphrase) => advance(bridge.decryptStagedKey({ passphrase }))}>
            {leaveButton}
          </AskPassphrase>
        </div>
      )
    case 'confirm':
      return (
        <div className="stack">
          <Replacement current={step.current} next={step.key} />
          <ActionError action={action} />
          <div className="dialog-actions">
            {leaveButton}
            <Button
              variant="danger"
              aria-disabled={action.isBusy}
              onClick={(event) => event.detail < 2 && action.run(() => protect(step.key))}
            >
              Replace key
            </Button>
          </div>
        </div>
      )
    case 'keychain-trouble':
      return (
        <div className="stack">
          <Banner key={String(action.isBusy)} tone="warning" role="alert" title="The key was not stored.">
            {step.problem.message}
          </Banner>
          <ActionError action={action} />
          <div className="cluster">
            <Button
              variant="primary"
              autoFocus
              aria-disabled={action.isBusy}
              onClick={() => action.run(() => keep(step.key, null))}
            >
              Try again
            </Button>
            <Button onClick={() => setStep({ name: 'passphrase', key: step.key })}>Use a passphrase</Button>
            {leaveButton}
          </div>
        </div>
      )
    case 'passphrase':
      return (
        <div className="stack">
          <p>The key is stored in your profile, encrypted. Countersign asks for the passphrase each time it starts.</p>
          <NewPassphrase label="Continue" onSubmit={(passphrase) => keep(step.key, passphrase)}>
            {leaveButton}
          </NewPassphrase>
        </div>
      )
  }
}

function Replacement({ current, next }: { current: string; next: Key }) {
  return (
    <>
      {next.agentName !== null && (
        <Banner tone="danger" role="alert" title="This is an agent’s key.">
          It belongs to <AgentText text={next.agentName} />. With it you would see none of the drafts sent to you.
        </Banner>
      )}
      <dl className="key-pair">
        <dt>Your key now</dt>
        <dd>
          <code>{npubOf(current)}</code>
        </dd>
        <dt>The key to replace it</dt>
        <dd>
          <code>{npubOf(next.pubkey)}</code>
        </dd>
      </dl>
      <p>
        A different key is a different owner. Your agents go on writing to the present one, whose drafts, history and
        unsent decisions are out of reach until you import it again. The new key signs in to the same relays. The
        keychain is no backup: make sure that you have one.
      </p>
    </>
  )
}
