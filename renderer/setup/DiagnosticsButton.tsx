import { useState } from 'react'
import { Button } from '../components/Button'
import { bridge } from '../state/bridge'
import './setup.css'

/** Shows what it copied, so that the owner can read it before pasting it anywhere. */
export function DiagnosticsButton() {
  const [copied, setCopied] = useState<string | null>(null)
  return (
    <>
      <Button onClick={() => void bridge.copyDiagnostics({}).then(setCopied)}>Copy diagnostics</Button>
      <span className="muted" aria-live="polite">
        {copied && 'Copied'}
      </span>
      {copied && <pre className="diagnostics">{copied}</pre>}
    </>
  )
}
