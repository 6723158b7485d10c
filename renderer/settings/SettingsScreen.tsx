import { useRef } from 'react'
import type { AppSettings } from '../../shared/api/session'
import { Badge } from '../components/Badge'
import { Checkbox } from '../components/Checkbox'
import { CopyButton } from '../components/CopyBlock'
import { PaneHeader } from '../components/panes'
import { DiagnosticsButton } from '../setup/DiagnosticsButton'
import { ActionError } from '../setup/forms'
import { useAction } from '../setup/useAction'
import { useShortcuts } from '../shortcuts/shortcuts'
import { useRequestedAction } from '../shortcuts/useRequestedAction'
import { bridge } from '../state/bridge'
import { useTopic } from '../state/topics'
import { switchLabel } from './actions'
import { BuiltInRelaySection } from './BuiltInRelaySection'
import { KeySection } from './KeySection'
import { RelaysSection } from './RelaysSection'
import { Row, Section } from './Section'
import './settings.css'

function DesktopSection({ settings: { notifications, startAtLogin } }: { settings: AppSettings }) {
  const action = useAction()
  const section = useRef<HTMLElement>(null)
  // A shortcut may change a switch that is out of sight.
  function change(call: Parameters<typeof action.run>[0]): void {
    section.current?.scrollIntoView({ block: 'nearest' })
    action.run(call)
  }
  const setNotifications = (on: boolean): void => change(() => bridge.setNotifications({ on }))
  const setStartAtLogin = (on: boolean): void => change(() => bridge.setStartAtLogin({ on }))
  useShortcuts('Settings', [
    { key: 'N', label: switchLabel('notifications', notifications), run: () => setNotifications(!notifications) },
    {
      key: 'L',
      label: switchLabel('Start at login', startAtLogin),
      run: () => setStartAtLogin(!startAtLogin),
      disabled: startAtLogin === null,
    },
  ])
  return (
    <Section
      ref={section}
      title="Desktop"
      about="Closing the window keeps Countersign listening. To end it, choose Quit."
    >
      <Checkbox
        label="Notify me of new drafts"
        description="A notification gives the count and the agents’ names, never a prompt."
        checked={notifications}
        onChange={setNotifications}
      />
      {startAtLogin !== null && (
        <Checkbox
          label="Start at login"
          description="Listens without opening the window, and starts the built-in relay if you use it."
          checked={startAtLogin}
          onChange={setStartAtLogin}
        />
      )}
      <ActionError action={action} />
    </Section>
  )
}

function AboutSection({ settings: { version, electron, profileFolder } }: { settings: AppSettings }) {
  const runtime = electron.isFallback
    ? `Runs on Electron ${electron.version}, since Electron ${electron.intended} could not be downloaded. It lacks newer security fixes, so the download is tried again daily.`
    : `Runs on Electron ${electron.version}.`
  return (
    <Section title="About" about="Countersign has no account, and sends no telemetry.">
      <Row
        title={
          <>
            Countersign {version} {electron.isFallback && <Badge tone="warning">Older Electron</Badge>}
          </>
        }
        note={runtime}
      />
      <Row title={<code>{profileFolder}</code>} note="Your profile: settings, logs and encrypted history.">
        <CopyButton label="the profile folder" text={profileFolder} />
      </Row>
      <div className="settings-row">
        <Row title="Diagnostics" note="For a bug report. They hold no key, name, address or draft." />
        <DiagnosticsButton size="small" />
      </div>
    </Section>
  )
}

export function SettingsScreen() {
  const settings = useTopic('settings')
  const session = useTopic('session')
  useRequestedAction(settings !== undefined && session?.phase === 'ready')
  if (!settings || session?.phase !== 'ready') return null
  return (
    <>
      <PaneHeader title="Settings" />
      <div className="page">
        <div className="settings">
          <RelaysSection relays={settings.relays} />
          <BuiltInRelaySection relay={settings.builtIn} />
          <KeySection owner={session.owner} />
          <DesktopSection settings={settings} />
          <AboutSection settings={settings} />
        </div>
      </div>
    </>
  )
}
