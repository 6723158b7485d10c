import { useState } from 'react'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { Dialog } from '../components/Dialog'
import { NewPassphrase } from './forms'
import { bridge } from '../state/bridge'

export function BackupDialog({ onClose }: { onClose: () => void }) {
  const [path, setPath] = useState<string | null>(null)

  async function save(passphrase: string) {
    const saved = await bridge.saveBackup({ passphrase })
    if (saved.ok) setPath(saved.value)
    return saved
  }

  return (
    <Dialog title="Back up your key" onClose={onClose}>
      {path ? (
        <>
          <Banner tone="success" role="alert" title="Saved.">
            {path}
          </Banner>
          <p>Keep a copy away from this computer, and the passphrase apart from it.</p>
          <div className="cluster form-buttons">
            <Button variant="primary" autoFocus onClick={onClose}>
              Done
            </Button>
          </div>
        </>
      ) : (
        <>
          <p>The backup is a small file, encrypted with a passphrase. Restoring the key takes both.</p>
          <NewPassphrase label="Save backup" onSubmit={save}>
            <Button onClick={onClose}>Cancel</Button>
          </NewPassphrase>
        </>
      )}
    </Dialog>
  )
}
