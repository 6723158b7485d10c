import { EmptyInbox } from './EmptyInbox'
import { QueueScreen } from './QueueScreen'
import { RelayProblems } from './RelayProblems'

export function InboxScreen() {
  return (
    <>
      <RelayProblems />
      <QueueScreen list="rows" title="Pending drafts" empty={<EmptyInbox />} />
    </>
  )
}
