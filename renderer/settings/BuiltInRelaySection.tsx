import { useState } from 'react'
import type { BuiltInRelayState } from '../../shared/api/session'
import { fail } from '../../shared/protocol/base/result'
import { StatusDot } from '../components/Badge'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { CopyButton } from '../components/CopyBlock'
import { TextField } from '../components/fields'
import { ActionError, Form, FormButtons } from '../setup/forms'
import { useAction } from '../setup/useAction'
import { useShortcuts } from '../shortcuts/shortcuts'
import { bridge } from '../state/bridge'
import { relayToggleLabel } from './actions'
import { RelayProblem } from './RelayStatus'
import { RemoveRelayDialog } from './RemoveRelayDialog'
import { Row, Section } from './Section'

const STOPPED = 'Agents cannot send drafts to it until you start it, or next start Countersign.'
const STATES: Record<BuiltInRelayState['state'], { label: string; text: string }> = {
  starting: { label: 'Starting', text: '' },
  running: { label: 'Running', text: 'It keeps taking drafts after you quit Countersign, until you stop it here.' },
  stopped: { label: 'Stopped', text: STOPPED },
  'port-taken': { label: 'Port taken', text: '' },
  failed: { label: 'Failed', text: '' },
}

export function BuiltInRelaySection({ relay }: { relay: BuiltInRelayState | null }) {
  const [open, setOpen] = useState<'port' | 'remove' | null>(null)
  const action = useAction()
  const close = (): void => setOpen(null)
  const isRunning = relay?.state === 'running'
  const toggle = (): void => action.run(() => (isRunning ? bridge.stopBuiltInRelay({}) : bridge.startBuiltInRelay({})))

  const toggleLabel = relayToggleLabel(relay)
  const tone = isRunning ? 'success' : relay?.state === 'starting' ? undefined : 'warning'
  useShortcuts('Built-in relay', [
    { key: 'S', label: toggleLabel, run: toggle },
    { key: 'o', label: 'Change port', run: () => setOpen('port'), disabled: !relay },
    { key: 'X', label: 'Remove the built-in relay', run: () => setOpen('remove'), disabled: !relay },
  ])

  return (
    <Section
      title="Built-in relay"
      about="For agents on this computer. It holds no key, and no other computer can reach it."
    >
      <Row
        title={
          <span aria-live="polite">
            {relay ? <StatusDot tone={tone}>{STATES[relay.state].label}</StatusDot> : 'Not in use'}
          </span>
        }
        note={relay && STATES[relay.state].text}
      >
        <Button size="small" aria-disabled={action.isBusy} onClick={toggle}>
          {toggleLabel}
        </Button>
        {relay && (
          <Button size="small" aria-label="Remove the built-in relay" onClick={() => setOpen('remove')}>
            Remove
          </Button>
        )}
      </Row>
      {relay?.problem && (
        <Banner tone="warning" role="alert">
          {relay.problem}
        </Banner>
      )}
      {isRunning && <RelayProblem url={relay.url} />}
      <ActionError action={action} />
      {relay && (
        <Row title={<code>{relay.url}</code>} note="Its address. An invite includes it.">
          <Button size="small" aria-expanded={open === 'port'} onClick={() => setOpen(open === 'port' ? null : 'port')}>
            Change port
          </Button>
          <CopyButton label="the built-in relay’s address" text={relay.url} />
        </Row>
      )}
      {relay && open === 'port' && <PortForm current={relay.port} onDone={close} />}
      {relay && open === 'remove' && (
        <RemoveRelayDialog url={relay.url} remove={() => bridge.removeBuiltInRelay({})} onClose={close} />
      )}
    </Section>
  )
}

function PortForm({ current, onDone }: { current: number; onDone: () => void }) {
  const [typed, setTyped] = useState(String(current))
  const action = useAction()

  async function move() {
    if (!/^\d{1,9}$/.test(typed.trim())) return fail('A port is written in digits alone, such as 7447.')
    const moved = await bridge.startBuiltInRelay({ port: Number(typed) })
    if (moved.ok) onDone()
    return moved
  }

  return (
    <Form onSubmit={() => action.run(move)}>
      <TextField
        label="Port"
        autoFocus
        inputMode="numeric"
        description="Your agents need the new address. Stored drafts stay."
        value={typed}
        onChange={setTyped}
        error={action.error}
      />
      <FormButtons label="Move relay" busyText="Starting…" action={action}>
        <Button onClick={onDone}>Cancel</Button>
      </FormButtons>
    </Form>
  )
}
