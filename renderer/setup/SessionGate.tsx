import { useEffect, type ReactNode } from 'react'
import { lazily } from '../components/lazily'
import { bridge } from '../state/bridge'
import { useTopic } from '../state/topics'
import './setup.css'

const SetupScreen = lazily(async () => (await import('./SetupScreen')).SetupScreen)

/** Only a page hears of a change of network. `connection` also tells of a move from one network to another. */
function reportNetworkChanges(): () => void {
  const report = (): void => void bridge.networkChanged({})
  const stop = new AbortController()
  const { connection } = navigator as Navigator & { connection?: EventTarget }
  for (const change of ['online', 'offline']) window.addEventListener(change, report, { signal: stop.signal })
  connection?.addEventListener('change', report, { signal: stop.signal })
  return () => stop.abort()
}

/** Its words fade in late, so an ordinary launch shows none. */
function Opening() {
  return (
    <main className="setup" aria-busy>
      <div className="setup-card setup-waiting stack">
        <h1>Opening your inbox…</h1>
        <p className="muted">If the keychain asks to be unlocked, its prompt may be behind this window.</p>
      </div>
    </main>
  )
}

/** Shows its children only while the owner's inbox is really open. */
export function SessionGate({ children }: { children: ReactNode }) {
  const session = useTopic('session')
  useEffect(reportNetworkChanges, [])
  if (!session || session.phase === 'opening') return <Opening />
  if (session.phase === 'ready') return children
  return <SetupScreen key={session.phase} session={session} />
}
