import { useState } from 'react'
import type { Owner } from '../../shared/api/session'
import { fail, type Result } from '../../shared/protocol/base/result'
import { npubOf } from '../../shared/protocol/events/keys'
import { Badge } from '../components/Badge'
import { Button } from '../components/Button'
import { CopyButton } from '../components/CopyBlock'
import { ConfirmDialog, Dialog } from '../components/Dialog'
import { showToast } from '../components/Toast'
import { BackupDialog } from '../setup/BackupDialog'
import { ActionError, NewPassphrase } from '../setup/forms'
import { KeyFlow } from '../setup/KeyFlow'
import { useAction } from '../setup/useAction'
import { useShortcuts } from '../shortcuts/shortcuts'
import { bridge } from '../state/bridge'
import { STORAGE_TASKS } from './actions'
import { Row, Section } from './Section'

type Task = 'backup' | 'replace' | 'passphrase' | 'keychain'

const STORAGE: Record<Owner['storage'], { title: string; note: string }> = {
  keychain: {
    title: 'Kept in this computer’s keychain',
    note: 'While the keychain is unlocked, a program that runs as you may be able to read the key. An agent is such a program.',
  },
  passphrase: {
    title: 'Kept under your passphrase',
    note: 'Countersign asks for it each time it starts.',
  },
  memory: { title: 'Kept nowhere', note: 'This is a demo. The key is gone when you quit.' },
}

async function moveKey(passphrase: string | null, onDone: () => void): Promise<Result<null>> {
  const moved = await bridge.changeKeyStorage({ passphrase })
  if (!moved.ok) return fail(moved.error.message)
  showToast(passphrase === null ? 'Key moved to the keychain' : 'Passphrase set')
  onDone()
  return moved
}

function KeychainDialog({ onClose }: { onClose: () => void }) {
  const action = useAction()
  return (
    <ConfirmDialog
      title="Move the key to the keychain?"
      confirmLabel="Move key"
      onConfirm={() => action.run(() => moveKey(null, onClose))}
      onClose={onClose}
    >
      <p>Countersign will start without asking for a passphrase. {STORAGE.keychain.note}</p>
      <ActionError action={action} />
    </ConfirmDialog>
  )
}

export function KeySection({ owner }: { owner: Owner }) {
  const [task, setTask] = useState<Task | null>(null)
  const npub = npubOf(owner.pubkey)
  const isStored = owner.storage !== 'memory'
  const storage = STORAGE[owner.storage]
  const storageTasks = Object.entries(STORAGE_TASKS[owner.storage]).map(([name, label]) => ({
    key: name === 'passphrase' ? 'p' : 'P',
    label,
    run: () => setTask(name as Task),
  }))
  useShortcuts('Settings', [
    { key: 'b', label: 'Back up key', run: () => setTask('backup'), disabled: !isStored },
    ...storageTasks,
    { key: 'u', label: 'Use another key', run: () => setTask('replace'), disabled: !isStored },
    {
      key: 'c',
      label: 'Copy your public key',
      run: () => void bridge.copyText({ text: npub }).then(() => showToast('Copied')),
    },
  ])

  function close(): void {
    void bridge.discardStagedKey({})
    setTask(null)
  }

  return (
    <Section title="Your key" about="It signs your decisions, and opens the drafts that agents send to you.">
      <Row title={<code>{npub}</code>} note="The public half, which is safe to share.">
        <CopyButton label="your public key" text={npub} />
      </Row>
      <Row title={storage.title} note={storage.note}>
        {storageTasks.map(({ label, run }) => (
          <Button key={label} size="small" onClick={run}>
            {label}
          </Button>
        ))}
      </Row>
      {isStored && (
        <>
          <Row
            title={<>Backup {owner.needsBackup && <Badge tone="warning">Not backed up</Badge>}</>}
            note="If you lose this computer, only a backup opens your history and reaches your agents."
          >
            <Button size="small" onClick={() => setTask('backup')}>
              Back up key
            </Button>
          </Row>
          <Row title="Another key" note="A different key is a different owner, with an inbox of their own.">
            <Button size="small" onClick={() => setTask('replace')}>
              Use another key
            </Button>
          </Row>
        </>
      )}
      {task === 'backup' && <BackupDialog onClose={close} />}
      {task === 'keychain' && <KeychainDialog onClose={close} />}
      {task === 'passphrase' && (
        <Dialog title="Choose a passphrase" onClose={close}>
          <p>
            The key is then kept only in your profile, encrypted. Each time Countersign starts, it asks for the
            passphrase, and gets no drafts until you give it.
          </p>
          <NewPassphrase label="Set passphrase" onSubmit={(passphrase) => moveKey(passphrase, close)}>
            <Button onClick={close}>Cancel</Button>
          </NewPassphrase>
        </Dialog>
      )}
      {task === 'replace' && (
        <Dialog title="Use another key" onClose={close}>
          <KeyFlow
            current={owner.pubkey}
            start="choose"
            prefersPassphrase={owner.storage === 'passphrase'}
            onCancel={close}
          />
        </Dialog>
      )}
    </Section>
  )
}
