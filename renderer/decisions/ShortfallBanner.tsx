import type { Skipped } from '../../shared/api/inbox'
import { groupBy } from '../../shared/protocol/base/collections'
import { grouped } from '../../shared/protocol/base/text'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { AgentText } from '../components/text/AgentText'
import { useShortcuts } from '../shortcuts/shortcuts'
import { dismissShortfall, type Shortfall } from './decide'

const MOST_NAMED = 5

function namesOf(drafts: Skipped[]): string {
  const names = drafts
    .slice(0, MOST_NAMED)
    .map((draft) => draft.name)
    .join(', ')
  return drafts.length > MOST_NAMED ? `${names} and ${grouped(drafts.length - MOST_NAMED)} more` : names
}

export function ShortfallBanner({ shortfall: { title, detail, skipped } }: { shortfall: Shortfall }) {
  useShortcuts('Review', [{ label: 'Dismiss the notice of what was not done', run: dismissShortfall }])
  const dismiss = (
    <Button size="small" onClick={dismissShortfall}>
      Dismiss
    </Button>
  )
  return (
    <Banner tone={skipped ? 'warning' : 'danger'} role="alert" title={title} actions={dismiss}>
      {detail && <AgentText text={detail} />}
      {skipped && (
        <ul className="skipped" tabIndex={0} aria-label="Skipped drafts">
          {[...groupBy(skipped, (draft) => draft.why)].map(([why, drafts]) => (
            <li key={why}>
              <AgentText text={namesOf(drafts)} isOneLine />: <AgentText text={why} />
            </li>
          ))}
        </ul>
      )}
    </Banner>
  )
}
