import { useState } from 'react'
import type { Owner } from '../../shared/api/session'
import { npubOf } from '../../shared/protocol/events/keys'
import { Badge } from '../components/Badge'
import { Button } from '../components/Button'
import { CopyBlock } from '../components/CopyBlock'
import { Dialog } from '../components/Dialog'
import { KeyFlow } from '../setup/KeyFlow'
import { bridge } from '../state/bridge'
import { BackupDialog } from './BackupDialog'
import { Section } from './Section'

const STORAGE: Record<Owner['storage'], string> = {
  keychain: 'The secret key is in this computer’s keychain. That is no backup: a lost computer takes it along.',
  passphrase: 'The secret key is in your profile, encrypted with your passphrase. That is no backup.',
  memory: 'This is a demo. The secret key is stored nowhere, and is gone when you quit.',
}

export function KeySection({ owner }: { owner: Owner }) {
  const [open, setOpen] = useState<'backup' | 'replace' | null>(null)

  function close(): void {
    void bridge.discardStagedKey({})
    setOpen(null)
  }

  return (
    <Section title="Your key" about="Agents encrypt their drafts to this public key. It is safe to share.">
      <CopyBlock label="your public key" text={npubOf(owner.pubkey)} />
      <p>
        {owner.needsBackup && <Badge tone="warning">Not backed up</Badge>} {STORAGE[owner.storage]}
      </p>
      {owner.storage !== 'memory' && (
        <div className="cluster">
          <Button onClick={() => setOpen('backup')}>Back up key</Button>
          <Button onClick={() => setOpen('replace')}>Use another key</Button>
        </div>
      )}
      {open === 'backup' && <BackupDialog onClose={close} />}
      {open === 'replace' && (
        <Dialog title="Use another key" onClose={close}>
          <KeyFlow current={owner.pubkey} start="choose" onCancel={close} />
        </Dialog>
      )}
    </Section>
  )
}
