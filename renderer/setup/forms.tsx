import { useState, type ReactNode } from 'react'
import { PASSPHRASE_MIN } from '../../shared/api/session'
import { fail, type Result } from '../../shared/protocol/base/result'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { TextField } from '../components/fields'
import { useAction, type Action } from './useAction'

export function Form({ onSubmit, children }: { onSubmit: () => void; children: ReactNode }) {
  return (
    <form
      className="stack"
      noValidate
      onSubmit={(event) => {
        event.preventDefault()
        onSubmit()
      }}
    >
      {children}
    </form>
  )
}

type ButtonsProps = { label: string; busyText: string; action: Action; children?: ReactNode }

/** A form's last row. Its button stays focusable while busy, so that the keyboard keeps its place. */
export function FormButtons({ label, busyText, action, children }: ButtonsProps) {
  return (
    <div className="cluster form-buttons">
      <Button type="submit" variant="primary" aria-disabled={action.isBusy}>
        {label}
      </Button>
      {children}
      <span className="muted" aria-live="polite">
        {action.isBusy && busyText}
      </span>
    </div>
  )
}

export function ActionError({ action }: { action: Action }) {
  if (!action.error) return null
  return (
    <Banner tone="danger" role="alert">
      {action.error}
    </Banner>
  )
}

type PassphraseProps = {
  label: string
  onSubmit: (passphrase: string) => Promise<Result<unknown>>
  /** More buttons. */
  children?: ReactNode
}

export function AskPassphrase({ label, onSubmit, children }: PassphraseProps) {
  const [passphrase, setPassphrase] = useState('')
  const action = useAction()
  return (
    <Form onSubmit={() => action.run(() => onSubmit(passphrase))}>
      <TextField
        label="Passphrase"
        type="password"
        autoFocus
        value={passphrase}
        onChange={setPassphrase}
        error={action.error}
      />
      <FormButtons label={label} busyText="Decrypting…" action={action}>
        {children}
      </FormButtons>
    </Form>
  )
}

export function NewPassphrase({ label, onSubmit, children }: PassphraseProps) {
  const [passphrase, setPassphrase] = useState('')
  const [repeated, setRepeated] = useState('')
  const action = useAction()
  const submit = async () => (passphrase === repeated ? onSubmit(passphrase) : fail('The two passphrases differ.'))
  return (
    <Form onSubmit={() => action.run(submit)}>
      <TextField
        label="New passphrase"
        type="password"
        autoFocus
        description={`At least ${PASSPHRASE_MIN} characters. Nobody can reset it for you.`}
        value={passphrase}
        onChange={setPassphrase}
      />
      <TextField label="Repeat passphrase" type="password" value={repeated} onChange={setRepeated} />
      <ActionError action={action} />
      <FormButtons label={label} busyText="Encrypting…" action={action}>
        {children}
      </FormButtons>
    </Form>
  )
}
