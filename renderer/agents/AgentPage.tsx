import type { ReactNode } from 'react'
import { FIELDS } from '../../shared/protocol/drafts/fields'
import type { AgentDetail, AgentSummary, Person } from '../../shared/api/inbox'
import { counted } from '../../shared/protocol/base/text'
import { AgentCommands } from '../commands/AgentCommands'
import { Button } from '../components/Button'
import { EmptyState } from '../components/EmptyState'
import { Npub } from '../components/Npub'
import { PersonName } from '../components/PersonName'
import { AgentText } from '../components/text/AgentText'
import { TextDiff } from '../components/text/TextDiff'
import { AgentTimeline } from '../history/AgentTimeline'
import { DraftRow } from '../inbox/DraftRow'
import { ACCESS_MEANINGS, fieldTitle, sourceOf } from '../review/wording'
import { useShortcuts } from '../shortcuts/shortcuts'
import { bridge } from '../state/bridge'
import { navigate } from '../state/navigation'
import { useCall } from '../state/useCall'
import { addAgent } from './add-agent'
import '../review/review.css'

const ORIGINS: Record<AgentSummary['origin'], string> = {
  buzz: 'managed in Buzz',
  accepted: 'you accepted its draft',
  attested: 'attested by you',
}
const DRAFTS_LISTED = 20

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="stack agent-section">
      <h3>{title}</h3>
      {children}
    </div>
  )
}

function People({ people }: { people: Person[] }) {
  return (
    <ul className="agent-people">
      {people.map((person) => (
        <li key={person.pubkey}>
          <PersonName person={person} />
        </li>
      ))}
    </ul>
  )
}

function Configuration({ configuration }: Pick<AgentDetail, 'configuration'>) {
  const prompt = configuration.systemPrompt
  const values = FIELDS.flatMap((field) => {
    const current = configuration[field]
    return current && (field !== 'systemPrompt' || current.value === null) ? [{ field, ...current }] : []
  })
  if (!prompt && values.length === 0)
    return <p className="muted">Nothing is known yet. It appears once you accept a draft from this agent.</p>
  return (
    <>
      {values.length > 0 && (
        <dl className="card value-table">
          {values.map(({ field, value, source }) => (
            <div key={field}>
              <dt>{fieldTitle(field)}</dt>
              <dd>
                {value === null ? (
                  <span className="muted">Buzz Desktop’s own default</span>
                ) : (
                  <AgentText text={value} />
                )}
                <span className="muted small">from {sourceOf(source)}</span>
              </dd>
            </div>
          ))}
        </dl>
      )}
      {prompt && prompt.value !== null && (
        <TextDiff label="Prompt" before={null} after={prompt.value} caption={`from ${sourceOf(prompt.source)}`} />
      )}
    </>
  )
}

function PendingDrafts({ pendingDrafts }: Pick<AgentDetail, 'pendingDrafts'>) {
  return (
    <Section title="Pending drafts">
      <div className="card agent-drafts">
        {pendingDrafts.slice(0, DRAFTS_LISTED).map((row) => (
          <button
            key={row.id}
            type="button"
            className="list-row"
            onClick={() => navigate({ screen: 'inbox', draftId: row.id })}
          >
            <DraftRow row={row} />
          </button>
        ))}
      </div>
      {pendingDrafts.length > DRAFTS_LISTED && (
        <p className="muted">The inbox has {counted(pendingDrafts.length - DRAFTS_LISTED, 'more draft')}.</p>
      )}
    </Section>
  )
}

export function AgentPage({ agentKey }: { agentKey: string }) {
  const { value: agent, error } = useCall('agent', { key: agentKey })
  const toggleMute = (): void => void (agent?.pubkey && bridge.mute({ pubkey: agent.pubkey, muted: !agent.muted }))
  useShortcuts('Agents', [{ key: 'm', label: 'Mute or unmute', run: toggleMute }])

  if (error !== null || agent === null)
    return (
      <EmptyState icon="warning" title="This agent cannot be shown">
        {error ?? 'It is no longer on the roster.'} Pick another from the list.
      </EmptyState>
    )
  if (!agent) return null

  const { pubkey, configuration } = agent
  const access = configuration.respondTo?.value
  return (
    <section key={agent.key} className="page agent-page" aria-label="Agent" tabIndex={0}>
      <header className="review-header">
        <h2 className="title">
          <AgentText text={agent.name ?? 'Unnamed agent'} />
        </h2>
        {pubkey !== '' && (
          <div className="cluster">
            <Button size="small" onClick={() => addAgent(agent)}>
              Connect
            </Button>
            <Button size="small" variant="quiet" shortcut="M" onClick={toggleMute}>
              {agent.muted ? 'Unmute' : 'Mute'}
            </Button>
          </div>
        )}
        <p>
          {pubkey === '' ? 'A persona with no agent running it' : <Npub pubkey={pubkey} />} · {ORIGINS[agent.origin]}
        </p>
      </header>
      {agent.pendingDrafts.length > 0 && <PendingDrafts pendingDrafts={agent.pendingDrafts} />}
      <Section title="Who can talk to it">
        {access ? (
          <p>
            <AgentText text={`${ACCESS_MEANINGS[access] ?? access}.`} />
          </p>
        ) : (
          <p className="muted">Unknown: no accepted draft or Buzz record sets it.</p>
        )}
        {agent.allowlist.length > 0 && <People people={agent.allowlist} />}
      </Section>
      {agent.sharesPersonaWith.length > 0 && (
        <Section title="Shares its persona with">
          <People people={agent.sharesPersonaWith} />
        </Section>
      )}
      <Section title="Configuration">
        <Configuration configuration={configuration} />
      </Section>
      {pubkey !== '' && (
        <>
          <Section title="Commands">
            <AgentCommands agent={pubkey} />
          </Section>
          <Section title="Timeline">
            <AgentTimeline agent={pubkey} />
          </Section>
        </>
      )}
    </section>
  )
}
