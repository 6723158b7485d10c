import { useState } from 'react'
import { counted } from '../../shared/protocol/base/text'
import { Button } from '../components/Button'
import { EmptyState } from '../components/EmptyState'
import { lazily } from '../components/lazily'
import { troubledRelays } from '../components/sync-summary'
import { openDialog } from '../state/dialogs'
import { navigate } from '../state/navigation'
import { useTopic } from '../state/topics'
import { useCall } from '../state/useCall'
import { useHints } from './hints'

const FirstDraftGuide = lazily(async () => (await import('./FirstDraftGuide')).FirstDraftGuide)

function NothingPending() {
  const queue = useTopic('queue')
  const mayBeNew = !useHints((hints) => hints.isGuideDone) || queue?.agents === 0
  const { value: agents, isStale } = useCall('agents', mayBeNew ? {} : null)
  if (isStale) return null
  const setAside = queue?.unverified.length ?? 0
  const seeSetAside = setAside > 0 && (
    <Button onClick={() => navigate({ screen: 'set-aside' })}>See {counted(setAside, 'draft')} set aside</Button>
  )
  // An agent's first version can come with its invite. A second one shows that the owner knows the way.
  if (agents?.every(({ version, origin }) => version <= 1 && origin !== 'buzz'))
    return (
      <div className="page">
        <FirstDraftGuide agents={agents.filter(({ state }) => state !== 'revoked')}>{seeSetAside}</FirstDraftGuide>
      </div>
    )

  const actions = (
    <>
      <Button shortcut="N" onClick={() => openDialog({ name: 'add-agent' })}>
        Add agent
      </Button>
      {seeSetAside}
    </>
  )
  return (
    <EmptyState icon="check" title="Nothing to review" actions={actions}>
      New drafts appear here as your agents send them.
    </EmptyState>
  )
}

/** An empty list means that nothing is waiting only once every relay has been read to the end. */
export function EmptyInbox() {
  const sync = useTopic('sync')
  // Each later arrival is checked for a moment, which would make the pane flicker.
  const [wasUpToDate, setWasUpToDate] = useState(false)
  const isUpToDate = sync?.phase === 'up-to-date' || (wasUpToDate && sync?.phase === 'checking')
  if (isUpToDate !== wasUpToDate) setWasUpToDate(isUpToDate)

  if (sync && (sync.phase === 'problem' || troubledRelays(sync).length > 0))
    return (
      <EmptyState icon="warning" title="Drafts may be waiting">
        This list may be incomplete. It fills by itself once every relay can be read.
      </EmptyState>
    )
  if (!isUpToDate) return <EmptyState icon="clock" title="Looking for drafts" />
  return <NothingPending />
}
