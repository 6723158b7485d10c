import { groupBy } from '../../shared/protocol/base/collections'
import { grouped } from '../../shared/protocol/base/text'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { AgentText } from '../components/text/AgentText'
import { dismissSetback, useDeciding, type Skipped } from './decide'

const NAMED = 5

function namesOf(drafts: Skipped): string {
  const names = drafts
    .slice(0, NAMED)
    .map((draft) => draft.name)
    .join(', ')
  return drafts.length > NAMED ? `${names} and ${grouped(drafts.length - NAMED)} more` : names
}

export function SetbackBanner() {
  const setback = useDeciding((state) => state.setback)
  if (!setback) return null
  const dismiss = (
    <Button size="small" onClick={dismissSetback}>
      Dismiss
    </Button>
  )
  return (
    <Banner tone={setback.skipped ? 'warning' : 'danger'} role="alert" title={setback.title} actions={dismiss}>
      {setback.detail && <AgentText text={setback.detail} />}
      {setback.skipped && (
        <ul className="skipped" tabIndex={0} aria-label="Skipped drafts">
          {[...groupBy(setback.skipped, (draft) => draft.why)].map(([why, drafts]) => (
            <li key={why}>
              <AgentText text={namesOf(drafts)} />: <AgentText text={why} />
            </li>
          ))}
        </ul>
      )}
    </Banner>
  )
}
