import { GitMerge } from 'lucide-react'
import { useMemo, useState } from 'react'
import type { Review } from '../../shared/api/inbox'
import { labelOf } from '../../shared/protocol/drafts/request'
import { listed } from '../../shared/review/drafts/wording'
import { mergeTexts } from '../../shared/review/text/merge'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { AgentText } from '../components/text/AgentText'
import { MergeConflicts } from '../components/text/MergeConflicts'
import { useShortcuts } from '../shortcuts/shortcuts'
import { RiskBanner } from './Notices'
import type { UpdateWork } from './saved-work'
import { valueToSign, withMerge, type Work } from './work'

type Props = { review: Review; work: Work; update: UpdateWork }

/** Says that a value changed after the agent wrote its draft, and offers to keep both changes where that can be done. */
export function MergeOffer({ review, work, update }: Props) {
  const [isSettling, setSettling] = useState(false)
  const overtaken = review.changes.filter(
    ({ key, changedSinceSent, current }) =>
      changedSinceSent && !work.leftOut.includes(key) && work.mergedWith[key] !== current?.source.id,
  )
  // A draft has one text at most: a prompt or a file.
  const change = overtaken.find(({ base }) => base !== null)
  const [base, current, proposed] = change ? [change.base, change.current?.value, valueToSign(work, change)] : []
  const merge = useMemo(
    () => (base != null && current != null && proposed != null ? mergeTexts(base, current, proposed) : null),
    [base, current, proposed],
  )
  const canMerge = merge !== null && merge.text !== proposed

  function finish(merged: string): void {
    setSettling(false)
    if (change) update((latest) => withMerge(latest, change, merged))
  }
  const start = (): void => (merge?.text == null ? setSettling(true) : finish(merge.text))
  useShortcuts('Review', [{ key: 'M', label: 'Merge with the current text', disabled: !canMerge, run: start }])

  const hasConflicts = isSettling && merge?.text === null
  const button = canMerge && !hasConflicts && (
    <Button size="small" icon={GitMerge} title="Keep both changes (Shift M)" onClick={start}>
      Merge
    </Button>
  )
  const risks = review.risks.filter(({ kind }) => kind === 'undoes-change')
  return (
    <>
      {risks.map((risk, index) => (
        <RiskBanner key={index} risk={risk} actions={index === 0 && button} />
      ))}
      {risks.length === 0 && overtaken.length > 0 && (
        <Banner actions={button}>
          <AgentText text={`The ${listed(overtaken.map(({ key }) => labelOf(key)))}`} isOneLine /> changed after the
          agent wrote this draft.
        </Banner>
      )}
      {hasConflicts && <MergeConflicts merge={merge} onMerged={finish} onCancel={() => setSettling(false)} />}
    </>
  )
}
