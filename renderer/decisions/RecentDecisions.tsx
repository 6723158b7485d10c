import { useMemo, useState } from 'react'
import { groupBy } from '../../shared/protocol/base/collections'
import type { DecisionView } from '../../shared/api/inbox'
import { grouped } from '../../shared/protocol/base/text'
import { StatusDot } from '../components/Badge'
import type { Tone } from '../components/Banner'
import { Button } from '../components/Button'
import { AgentText } from '../components/text/AgentText'
import { useShortcuts } from '../shortcuts/shortcuts'
import { bridge } from '../state/bridge'
import { navigate } from '../state/navigation'
import { useTopic } from '../state/topics'
import { useCall } from '../state/useCall'
import { undo } from './decide'
import { DecisionName } from './DecisionName'

const STATES: Record<DecisionView['state'], { label: string; tone?: Tone }> = {
  undoable: { label: 'Not sent yet' },
  waiting: { label: 'Waiting' },
  sent: { label: 'Sent', tone: 'info' },
  read: { label: 'Read by the agent', tone: 'success' },
  refused: { label: 'Refused', tone: 'danger' },
  outdated: { label: 'Review again', tone: 'warning' },
  dropped: { label: 'Dropped', tone: 'warning' },
}

/** An agent that was made by accepting a draft cannot start until it has its invite. */
function InviteOffer({ agent }: { agent: string }) {
  const hasInvite = useCall('agent', { key: agent }).value?.hasInvite === true
  const show = (): void => navigate({ screen: 'agents', agent, intent: 'show-invite' })
  useShortcuts('Review', [{ label: 'Show the new agent’s invite', disabled: !hasInvite, run: show }])
  if (!hasInvite) return null
  return (
    <p>
      <Button variant="link" size="small" onClick={show}>
        Show its invite
      </Button>
    </p>
  )
}

/** The decisions of one batch that fared alike. */
function Outcome({ decisions, isLatest }: { decisions: DecisionView[]; isLatest: boolean }) {
  const [first] = decisions
  if (!first) return null
  const accepted = decisions.find(({ kind, verdict }) => kind === 'verdict' && verdict === 'accepted')
  const sentences = new Set([first.detail ?? [], ...decisions.map((decision) => decision.effects)].flat())
  return (
    <li>
      <p className="outcome-title">
        <DecisionName decisions={decisions} />
        <StatusDot tone={STATES[first.state].tone}>{STATES[first.state].label}</StatusDot>
      </p>
      {[...sentences].map((sentence) => (
        <p key={sentence} className="muted">
          <AgentText text={sentence} />
        </p>
      ))}
      {isLatest && accepted && <InviteOffer agent={accepted.agent} />}
      {first.canUndo && (
        <Button variant="link" size="small" onClick={(event) => event.detail < 2 && void undo(first.batch)}>
          Take it back
        </Button>
      )}
    </li>
  )
}

const keyOf = ({ batch, state, detail }: DecisionView): string => `${batch} ${state} ${detail}`
const wentWell = ({ state }: DecisionView): boolean => state === 'sent' || state === 'read'
const isFinished = ({ state }: DecisionView): boolean => state !== 'undoable' && state !== 'waiting'

/** Shows the latest decision, and each that has not been sent. Earlier ones that were sent are a click away. */
export function RecentDecisions() {
  const decisions = useTopic('decisions')
  const [isShowingAll, setShowingAll] = useState(false)
  const groups = useMemo(
    () => [...groupBy(decisions?.filter(({ state }) => state !== 'undoable') ?? [], keyOf)],
    [decisions],
  )
  const finished = decisions?.filter(isFinished) ?? []
  const clear = (): void => void bridge.dismissDecisions({ ids: finished.map(({ id }) => id) })
  const notable = groups.filter(([, [first]], index) => index === 0 || (first && !wentWell(first)))
  const toggle = (): void => setShowingAll(!isShowingAll)
  const unsent = decisions?.find(({ state, canUndo }) => state === 'waiting' && canUndo)
  useShortcuts('Review', [
    {
      label: 'Take back the latest decision that is waiting',
      pace: 'triage',
      disabled: !unsent,
      run: () => void (unsent && undo(unsent.batch)),
    },
    { key: 'C', label: 'Clear finished decisions', disabled: finished.length === 0, run: clear },
    { key: 'L', label: 'List more or fewer recent decisions', disabled: notable.length === groups.length, run: toggle },
  ])
  if (groups.length === 0) return null

  return (
    <section className="recent-decisions" aria-label="Recent decisions">
      <header>
        <h2>Recent decisions</h2>
        {notable.length < groups.length && (
          <Button size="small" variant="quiet" aria-expanded={isShowingAll} onClick={toggle}>
            {isShowingAll ? 'Fewer' : `${grouped(groups.length - notable.length)} more`}
          </Button>
        )}
        {finished.length > 0 && (
          <Button size="small" variant="quiet" onClick={clear}>
            Clear
          </Button>
        )}
      </header>
      <ul tabIndex={0} aria-live="polite">
        {(isShowingAll ? groups : notable).map(([key, group], index) => (
          <Outcome key={key} decisions={group} isLatest={index === 0} />
        ))}
      </ul>
    </section>
  )
}
