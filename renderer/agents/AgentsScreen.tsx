import { useMemo, useRef, useState } from 'react'
import type { AgentSummary } from '../../shared/api/inbox'
import { shortNpub } from '../../shared/protocol/events/keys'
import { grouped } from '../../shared/protocol/base/text'
import { Avatar } from '../components/Avatar'
import { Badge } from '../components/Badge'
import { Button } from '../components/Button'
import { EmptyState } from '../components/EmptyState'
import { TextField } from '../components/fields'
import { itemAfter } from '../components/list-movement'
import { ListBox } from '../components/ListBox'
import { RelativeTime } from '../components/RelativeTime'
import { AgentText } from '../components/text/AgentText'
import { searchFor } from '../inbox/filters'
import { useShortcuts } from '../shortcuts/shortcuts'
import { usePlace } from '../state/navigation'
import { useCall } from '../state/useCall'
import { addAgent } from './add-agent'
import { AgentPage } from './AgentPage'
import './agents.css'

const keyOf = (agent: AgentSummary): string => agent.key

function AgentRow({ agent }: { agent: AgentSummary }) {
  return (
    <>
      <Avatar name={agent.name} pubkey={agent.pubkey} />
      <div className="draft-row">
        <div className="draft-row-title">
          <strong className="truncate">
            <AgentText text={agent.name ?? 'Unnamed agent'} />
          </strong>
          {agent.pending > 0 && <Badge tone="info">{grouped(agent.pending)} pending</Badge>}
          {agent.muted && <Badge>Muted</Badge>}
        </div>
        {agent.changedAt !== null && <RelativeTime at={agent.changedAt} form="short" />}
        <p className="truncate">{agent.pubkey === '' ? 'Buzz persona' : shortNpub(agent.pubkey)}</p>
      </div>
    </>
  )
}

function NoAgent({ error, isRosterEmpty }: { error: string | null; isRosterEmpty: boolean }) {
  if (error !== null)
    return (
      <EmptyState icon="warning" title="The roster could not be read">
        {error}
      </EmptyState>
    )
  if (!isRosterEmpty)
    return (
      <EmptyState icon="search" title="No agent matches">
        Search by name, or by the start of a public key.
      </EmptyState>
    )
  return (
    <EmptyState
      icon="plus"
      title="No agents yet"
      actions={
        <Button variant="primary" onClick={() => addAgent()}>
          Add your first agent
        </Button>
      }
    >
      An agent joins this list when you attest its public key or accept its draft. Agents that you manage in Buzz appear
      by themselves.
    </EmptyState>
  )
}

export function AgentsScreen() {
  const { value: agents, error } = useCall('agents', {})
  const wanted = usePlace((place) => place.agent)
  const [query, setQuery] = useState('')
  const [chosenKey, setChosenKey] = useState<string | null>(null)
  const search = useRef<HTMLInputElement>(null)

  const shown = useMemo(() => {
    const matches = searchFor(query)
    return (agents ?? []).filter((agent) => matches(() => agent.name ?? '', agent.pubkey))
  }, [agents, query])
  const active =
    shown.find((agent) => (chosenKey === null ? agent.pubkey === wanted : agent.key === chosenKey)) ?? shown[0]
  // Once shown, an agent stays open when another is added above it.
  if (active && active.key !== chosenKey) setChosenKey(active.key)

  const move = (step: number): void =>
    active && setChosenKey(itemAfter(shown, shown.indexOf(active), step)?.key ?? null)
  useShortcuts('Agents', [
    { key: 'j', label: 'Next agent', repeats: true, run: () => move(1) },
    { key: 'k', label: 'Previous agent', repeats: true, run: () => move(-1) },
    { key: '/', label: 'Search', run: () => search.current?.focus() },
  ])

  return (
    <div className="split">
      <div className="split-list">
        <div className="pane-header">
          <h1>Agents</h1>
          <Button size="small" shortcut="N" onClick={() => addAgent()}>
            Add agent
          </Button>
        </div>
        <div className="queue-tools">
          <TextField
            ref={search}
            type="search"
            label="Search agents"
            isLabelHidden
            placeholder="Search by name or key"
            value={query}
            onChange={setQuery}
          />
        </div>
        <ListBox
          label="Agents"
          items={shown}
          keyOf={keyOf}
          rowHeight={62}
          activeKey={active?.key}
          onActivate={(agent) => setChosenKey(agent.key)}
        >
          {(agent) => <AgentRow agent={agent} />}
        </ListBox>
      </div>
      <div className="split-detail">
        {active ? (
          <AgentPage agentKey={active.key} />
        ) : (
          (agents || error !== null) && <NoAgent error={error} isRosterEmpty={agents?.length === 0} />
        )}
      </div>
    </div>
  )
}
