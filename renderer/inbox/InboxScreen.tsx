import { useEffect } from 'react'
import { useTopic } from '../state/topics'
import { desks, present } from './desk'
import { EmptyInbox } from './EmptyInbox'
import { finishGuide, useHints } from './hints'
import { QueueScreen } from './QueueScreen'
import { RelayNotices } from './RelayNotices'

export function InboxScreen() {
  const firstId = useTopic('queue')?.rows[0]?.id
  // The draft that the guide was waiting for takes its place.
  useEffect(() => {
    if (firstId === undefined || useHints.getState().isGuideDone) return
    finishGuide()
    const { openId, hasStarted } = desks.rows.getState()
    if (hasStarted && openId === null) present(desks.rows, firstId)
  }, [firstId])
  return (
    <>
      <RelayNotices />
      <QueueScreen list="rows" title="Pending drafts" empty={<EmptyInbox />} />
    </>
  )
}
