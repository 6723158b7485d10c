import { useState, type ReactNode } from 'react'
import type { StagedKey } from '../../shared/api/session'
import type { Result } from '../../shared/protocol/base/result'
import { Button } from '../components/Button'
import { TextField } from '../components/fields'
import { bridge } from '../state/bridge'
import { Form, FormButtons } from './forms'
import { useAction } from './useAction'

type PasteProps = {
  advance: (staging: Promise<Result<StagedKey | null>>) => Promise<Result<unknown>>
  /** Goes under the field. */
  choice: ReactNode
  children: ReactNode
}

export function PasteKey({ advance, choice, children }: PasteProps) {
  const [text, setText] = useState('')
  const action = useAction()
  return (
    <Form onSubmit={() => action.run(() => advance(bridge.stageKey({ text })))}>
      <TextField
        label="Secret key"
        type="password"
        autoFocus
        placeholder="nsec1…"
        description="Your own key, not an agent’s: it starts with nsec1, or ncryptsec1 if it is a backup, or is 64 hex characters."
        value={text}
        onChange={setText}
        error={action.error}
      />
      {choice}
      <FormButtons label="Continue" busyText="Working…" action={action}>
        <Button onClick={() => action.run(() => advance(bridge.stageKeyFile({})))}>Open a backup file</Button>
        {children}
      </FormButtons>
    </Form>
  )
}
