import { useEffect, useState, type ReactNode } from 'react'
import type { KeychainTrouble, Session } from '../../shared/api/session'
import { messageOf } from '../../shared/protocol/base/result'
import { Banner } from '../components/Banner'
import { Brand } from '../components/Brand'
import { Button } from '../components/Button'
import { Npub } from '../components/Npub'
import { bridge } from '../state/bridge'
import { DiagnosticsButton } from './DiagnosticsButton'
import { AskPassphrase } from './forms'
import { KeyFlow } from './KeyFlow'
import { RelayForm } from './RelayForm'
import { Notices } from './SessionNotices'
import { Welcome } from './Welcome'
import './setup.css'

const TROUBLES: Record<KeychainTrouble, { title: string; advice: string }> = {
  locked: {
    title: 'The keychain is locked',
    advice: 'Unlock the keychain, or allow Countersign to use it, and try again.',
  },
  missing: {
    title: 'No keychain was found',
    advice:
      'On Linux, start GNOME Keyring, KWallet or KeePassXC’s Secret Service, and try again. If it is running, close this window and start Countersign again. To do without one, restore your key and choose a passphrase.',
  },
  emptied: {
    title: 'The keychain no longer holds your key',
    advice:
      'The entry was removed or changed, or this profile came from another computer. Restore the key from your backup, or paste it again.',
  },
}

function Card({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <main className="setup">
      <div className="setup-card stack">
        <Brand />
        <h1>{title}</h1>
        <Notices />
        {children}
      </div>
    </main>
  )
}

const retryButton = (
  <Button variant="primary" autoFocus onClick={() => void bridge.reopen({})}>
    Try again
  </Button>
)

/** The key that the first screen made. No agent knows it yet, so there is no relay to ask about. */
let newPubkey: string | undefined

/** Starts the built-in relay for a new key. If that fails, the owner chooses a relay as with any other key. */
function useBuiltInRelayFor(pubkey: string | undefined): { isStarting: boolean; problem: string | null } {
  const isNew = pubkey !== undefined && pubkey === newPubkey
  const [problem, setProblem] = useState<string | null>(null)
  useEffect(() => {
    if (!isNew) return
    bridge.startBuiltInRelay({}).then(
      (started) => !started.ok && setProblem(started.error),
      (error: unknown) => setProblem(messageOf(error)),
    )
  }, [isNew])
  return { isStarting: isNew && problem === null, problem }
}

/** The first run, and each reason why the inbox cannot open yet. */
export function SetupScreen({ session }: { session: Exclude<Session, { phase: 'opening' | 'ready' }> }) {
  const [isChangingKey, setChangingKey] = useState(false)
  const changeKey = (): void => setChangingKey(true)
  const cancel = (): void => setChangingKey(false)

  const builtIn = useBuiltInRelayFor(session.phase === 'no-relay' ? session.owner.pubkey : undefined)

  if (builtIn.isStarting) return <Card title="Opening your inbox…" />
  if (isChangingKey && 'pubkey' in session)
    return (
      <Card title="Restore your key">
        <p>
          This profile belongs to <Npub pubkey={session.pubkey} />.
        </p>
        <KeyFlow
          current={session.pubkey}
          start="paste"
          prefersPassphrase={session.phase === 'needs-passphrase'}
          onCancel={cancel}
        />
      </Card>
    )

  switch (session.phase) {
    case 'no-key':
      return (
        <Card title="Your agents ask. You sign.">
          <Welcome />
          <KeyFlow current={null} start="choose" onNewKey={(pubkey) => (newPubkey = pubkey)} />
        </Card>
      )
    case 'no-relay':
      return isChangingKey ? (
        <Card title="Use another key">
          <KeyFlow current={session.owner.pubkey} start="choose" onCancel={cancel} />
        </Card>
      ) : (
        <Card title="Choose a relay">
          <p>A relay is a server that holds your agents’ drafts until you read them. You can add more in Settings.</p>
          {builtIn.problem && (
            <Banner tone="warning" role="alert">
              {builtIn.problem}
            </Banner>
          )}
          <RelayForm isFirstRun />
          <p className="setup-foot">
            You are <Npub pubkey={session.owner.pubkey} />.{' '}
            <Button variant="link" onClick={changeKey}>
              Use another key
            </Button>
          </p>
        </Card>
      )
    case 'needs-passphrase':
      return (
        <Card title="Unlock your key">
          <p>
            Give the passphrase for <Npub pubkey={session.pubkey} />. Until then, drafts wait on your relays.
          </p>
          <AskPassphrase label="Unlock" onSubmit={(passphrase) => bridge.unlock({ passphrase })}>
            <Button onClick={changeKey}>Restore key</Button>
          </AskPassphrase>
        </Card>
      )
    case 'keychain-trouble':
      return (
        <Card title={TROUBLES[session.trouble].title}>
          <p role="alert">{TROUBLES[session.trouble].advice}</p>
          <div className="cluster">
            {retryButton}
            <Button onClick={changeKey}>Restore key</Button>
          </div>
          <p className="setup-foot">
            This profile belongs to <Npub pubkey={session.pubkey} />. Nothing in it was changed, and new drafts wait on
            your relays.
          </p>
        </Card>
      )
    case 'stopped':
      return (
        <Card title="The inbox cannot be opened">
          <Banner tone="danger" role="alert">
            {session.message}
          </Banner>
          <div className="cluster">
            {retryButton}
            <DiagnosticsButton />
          </div>
        </Card>
      )
  }
}
