import { Bot } from 'lucide-react'
import { useEffect, useMemo, useRef, useState } from 'react'
import type { AgentState, AgentSummary } from '../../shared/api/agents'
import { grouped } from '../../shared/protocol/base/text'
import { Avatar } from '../components/Avatar'
import { Badge, StatusDot } from '../components/Badge'
import { Button } from '../components/Button'
import { EmptyState } from '../components/EmptyState'
import { TextField } from '../components/fields'
import { itemAfter } from '../components/list-movement'
import { ListBox } from '../components/ListBox'
import type { Option } from '../components/Options'
import { PaneHeader, RowLines } from '../components/panes'
import { Select } from '../components/Select'
import { AgentText } from '../components/text/AgentText'
import { searchFor } from '../components/search'
import { useShortcuts } from '../shortcuts/shortcuts'
import { useMinute } from '../state/clock'
import { openDialog } from '../state/dialogs'
import { navigate, usePlace } from '../state/navigation'
import { useCall } from '../state/useCall'
import { AgentPage } from './AgentPage'
import './agents.css'
import './dialogs.css'
import { ago, nameOf, STATES, summaryOf, tally } from './wording'

type Filter = { search: string; state: AgentState | '' }

const NO_FILTER: Filter = { search: '', state: '' }
const STATE_OPTIONS: Option<Filter['state']>[] = [
  { value: '', label: 'All states' },
  ...Object.entries(STATES).map(([value, { label }]) => ({ value: value as AgentState, label })),
]

const keyOf = (agent: AgentSummary): string => agent.key
const open = (agent: AgentSummary | undefined): void => agent && navigate({ screen: 'agents', agent: agent.key })
const addAgent = (): void => openDialog({ name: 'add-agent' })

function matching(agents: AgentSummary[], { search, state }: Filter): AgentSummary[] {
  const matches = searchFor(search)
  return agents.filter(
    (agent) =>
      (!state || agent.state === state) && matches(() => `${nameOf(agent)} ${agent.model ?? ''}`, agent.pubkey),
  )
}

function AgentRow({ agent }: { agent: AgentSummary }) {
  const now = useMinute()
  const { label, tone } = STATES[agent.state]
  const badges = (
    <>
      {agent.pending > 0 && <Badge tone="info">{grouped(agent.pending)} pending</Badge>}{' '}
      {agent.muted && <Badge>Muted</Badge>}
    </>
  )
  return (
    <>
      <Avatar name={agent.name} pubkey={agent.pubkey} isInactive={agent.state === 'revoked'} />
      <RowLines
        title={<AgentText text={nameOf(agent)} isOneLine />}
        titleEnd={agent.seenAt !== null && `seen ${ago(agent.seenAt, now)}`}
        detail={
          <>
            {badges} <AgentText text={summaryOf(agent)} isOneLine />
          </>
        }
        detailEnd={<StatusDot tone={tone}>{label}</StatusDot>}
      />
    </>
  )
}

function NoAgents() {
  const add = (
    <Button variant="primary" onClick={addAgent}>
      Add your first agent
    </Button>
  )
  return (
    <EmptyState icon={Bot} title="No agents yet" actions={add}>
      Add one to get an invite for the computer that it runs on. Agents that you manage in Buzz appear by themselves.
    </EmptyState>
  )
}

export function AgentsScreen() {
  const { value: agents, error } = useCall('agents', {})
  const openKey = usePlace((place) => place.agent)
  const [filter, setFilter] = useState(NO_FILTER)
  const search = useRef<HTMLInputElement>(null)
  const shown = useMemo(() => matching(agents ?? [], filter), [agents, filter])

  // The open agent is named in the place, so it stays open when the list changes around it.
  useEffect(() => {
    if (openKey === undefined && usePlace.getState().screen === 'agents') open(shown[0])
  }, [openKey, shown])

  function narrow(change: Partial<Filter>): void {
    const found = matching(agents ?? [], { ...filter, ...change })
    setFilter({ ...filter, ...change })
    if (!found.some(({ key }) => key === openKey)) open(found[0])
  }

  const move = (step: number): void =>
    open(
      itemAfter(
        shown,
        shown.findIndex(({ key }) => key === openKey),
        step,
      ),
    )
  useShortcuts('Agents', [
    { key: 'j', label: 'Next agent', repeats: true, run: () => move(1) },
    { key: 'k', label: 'Previous agent', repeats: true, run: () => move(-1) },
    { key: '/', pace: 'instant', label: 'Search agents', run: () => search.current?.focus() },
  ])

  return (
    <div className="split">
      <div className="split-list">
        <PaneHeader title="Agents" note={agents && tally(agents)}>
          <Button size="small" icon="plus" onClick={addAgent}>
            Add agent
          </Button>
        </PaneHeader>
        {agents && agents.length > 1 && (
          <div className="agent-filters" role="search">
            <TextField
              ref={search}
              type="search"
              label="Search agents"
              isLabelHidden
              placeholder="Search"
              value={filter.search}
              onChange={(typed) => narrow({ search: typed })}
            />
            <Select
              label="State"
              isLabelHidden
              size="small"
              options={STATE_OPTIONS}
              value={filter.state}
              onChange={(state) => narrow({ state })}
            />
          </div>
        )}
        {shown.length > 0 ? (
          <ListBox label="Agents" items={shown} keyOf={keyOf} rowHeight={58} activeKey={openKey} onActivate={open}>
            {(agent) => <AgentRow agent={agent} />}
          </ListBox>
        ) : (
          Boolean(agents?.length) && (
            <EmptyState title="No agent matches" actions={<Button onClick={() => narrow(NO_FILTER)}>Show all</Button>}>
              Search by name, model or the start of a key.
            </EmptyState>
          )
        )}
      </div>
      <div className="split-detail">
        {openKey !== undefined ? (
          <AgentPage key={openKey} agentKey={openKey} />
        ) : error !== null ? (
          <EmptyState icon="warning" title="Your agents could not be read">
            {error} Nothing is lost: open Agents again, or restart Countersign.
          </EmptyState>
        ) : (
          agents?.length === 0 && <NoAgents />
        )}
      </div>
    </div>
  )
}
