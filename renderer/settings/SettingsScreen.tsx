import type { Settings } from '../../shared/api/session'
import { CopyBlock } from '../components/CopyBlock'
import { Checkbox } from '../components/fields'
import { DiagnosticsButton } from '../setup/DiagnosticsButton'
import { ActionError } from '../setup/forms'
import { useAction } from '../setup/useAction'
import { bridge } from '../state/bridge'
import { useTopic } from '../state/topics'
import { BuiltInRelaySection } from './BuiltInRelaySection'
import { KeySection } from './KeySection'
import { RelaysSection } from './RelaysSection'
import { Section } from './Section'
import './settings.css'

function DesktopSection({ settings }: { settings: Settings }) {
  const action = useAction()
  return (
    <Section title="Desktop" about="Closing the window keeps Countersign listening. To end it, choose Quit.">
      <Checkbox
        label="Notify me of new drafts"
        description="A notification gives the count and the agents’ names, never a prompt."
        checked={settings.notifications}
        onChange={(on) => action.run(() => bridge.setNotifications({ on }))}
      />
      <Checkbox
        label="Start at login"
        description="Listens without opening the window, and starts the built-in relay if you use it."
        checked={settings.startAtLogin}
        onChange={(on) => action.run(() => bridge.setStartAtLogin({ on }))}
      />
      <ActionError action={action} />
    </Section>
  )
}

export function SettingsScreen() {
  const settings = useTopic('settings')
  const session = useTopic('session')
  if (!settings || session?.phase !== 'ready') return null
  return (
    <div className="page">
      <h1>Settings</h1>
      <div className="settings">
        <RelaysSection relays={settings.relays} />
        <BuiltInRelaySection relay={settings.builtIn} />
        <KeySection owner={session.owner} />
        <DesktopSection settings={settings} />
        <Section title="About" about={`Countersign ${settings.version}. It sends no telemetry.`}>
          <p>Your settings, logs and encrypted history are in this folder.</p>
          <CopyBlock label="the profile folder" text={settings.profileFolder} />
          <p>Diagnostics hold no key, name, address or draft, so they are safe to paste in public.</p>
          <div className="cluster">
            <DiagnosticsButton />
          </div>
        </Section>
      </div>
    </div>
  )
}
