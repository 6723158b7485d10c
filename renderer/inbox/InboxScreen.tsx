import { useEffect } from 'react'
import { useTopic } from '../state/topics'
import { EmptyInbox } from './EmptyInbox'
import { finishGuide } from './hints'
import { QueueScreen } from './QueueScreen'
import { RelayNotices } from './RelayNotices'

export function InboxScreen() {
  const hasDrafts = (useTopic('queue')?.pending ?? 0) > 0
  useEffect(() => {
    if (hasDrafts) finishGuide()
  }, [hasDrafts])
  return (
    <>
      <RelayNotices />
      <QueueScreen list="rows" title="Pending drafts" empty={<EmptyInbox />} />
    </>
  )
}
