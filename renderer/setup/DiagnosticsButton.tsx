import { useState } from 'react'
import { Button } from '../components/Button'
import { useShortcuts } from '../shortcuts/shortcuts'
import { bridge } from '../state/bridge'
import './setup.css'

const reveal = (element: HTMLElement | null): void => void element?.scrollIntoView({ block: 'nearest' })

/** Shows what it copied, so that the owner can read it before pasting it anywhere. */
export function DiagnosticsButton({ size }: { size?: 'small' }) {
  const [copied, setCopied] = useState<string | null>(null)
  const copy = (): void => void bridge.copyDiagnostics({}).then(setCopied)
  useShortcuts('Settings', [{ key: 'd', label: 'Copy diagnostics', run: copy }])
  return (
    <>
      <Button size={size} icon={copied ? 'check' : undefined} onClick={copy}>
        Copy diagnostics
      </Button>
      <span className="visually-hidden" aria-live="polite">
        {copied && 'Copied'}
      </span>
      {copied && (
        <pre ref={reveal} className="diagnostics">
          {copied}
        </pre>
      )}
    </>
  )
}
