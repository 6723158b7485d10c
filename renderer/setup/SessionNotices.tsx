import { useState } from 'react'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { lazily } from '../components/lazily'
import { isHalted } from '../components/sync-summary'
import { bridge } from '../state/bridge'
import { navigate, usePlace } from '../state/navigation'
import { useTopic } from '../state/topics'

const BackupDialog = lazily(async () => (await import('./BackupDialog')).BackupDialog)

export function Notices() {
  return useTopic('notices')?.map(({ id, text }) => (
    <Banner
      key={id}
      tone="warning"
      role="alert"
      actions={
        <Button size="small" onClick={() => void bridge.dismissNotice({ id })}>
          Dismiss
        </Button>
      }
    >
      {text}
    </Banner>
  ))
}

function BuiltInRelayNotice() {
  const relay = useTopic('settings')?.builtIn
  const isInSettings = usePlace((place) => place.screen === 'settings')
  if (!relay || isInSettings || !isHalted(relay)) return null
  const actions = (
    <>
      <Button size="small" onClick={() => void bridge.startBuiltInRelay({})}>
        Start relay
      </Button>
      <Button size="small" onClick={() => navigate({ screen: 'settings' })}>
        Open Settings
      </Button>
    </>
  )
  return (
    <Banner tone="warning" role="alert" title="The built-in relay is not running." actions={actions}>
      {relay.problem ?? 'Agents cannot send drafts to it.'}
    </Banner>
  )
}

function BackupPrompt() {
  const session = useTopic('session')
  const [state, setState] = useState<'asking' | 'saving' | 'postponed'>('asking')
  // Settings has a row of its own for this.
  const isInSettings = usePlace((place) => place.screen === 'settings')
  const isNeeded = session?.phase === 'ready' && session.owner.needsBackup && !isInSettings
  const actions = (
    <>
      <Button size="small" onClick={() => setState('saving')}>
        Back up now
      </Button>
      <Button size="small" variant="quiet" onClick={() => setState('postponed')}>
        Later
      </Button>
    </>
  )
  return (
    <>
      {isNeeded && state !== 'postponed' && (
        <Banner title="Back up your new key." actions={actions}>
          If you lose this computer, only a backup opens your history.
        </Banner>
      )}
      {state === 'saving' && <BackupDialog onClose={() => setState('asking')} />}
    </>
  )
}

export function SessionNotices() {
  return (
    <>
      <Notices />
      <BuiltInRelayNotice />
      <BackupPrompt />
    </>
  )
}
