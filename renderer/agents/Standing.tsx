import type { AgentDetail } from '../../shared/api/agents'
import { codePointCount, counted } from '../../shared/protocol/base/text'
import type { Field } from '../../shared/protocol/drafts/fields'
import { AgentText } from '../components/text/AgentText'
import { Figures } from '../components/Figures'
import { ACCESS_MEANINGS } from '../components/setting/access'
import { STATES } from './wording'

function stateOf({ state, readVersion, version }: AgentDetail): string {
  const isOlder = state === 'behind' && readVersion !== null && readVersion > 0 && readVersion <= version
  return STATES[state].label + (isOlder ? `, on version ${readVersion}` : '')
}

/** The four facts at the top of an agent's page. */
export function Standing({ agent }: { agent: AgentDetail }) {
  function figure(field: Field, describe: (value: string) => string = (value) => value) {
    const value = agent.settings[field]?.value
    if (value) return <AgentText text={describe(value)} isOneLine />
    return <span className="muted">{agent.unknown.includes(field) ? 'Unknown' : 'Not set'}</span>
  }
  const isClaim = agent.state === 'in-sync' || agent.state === 'behind'
  return (
    <Figures
      figures={{
        [isClaim ? 'State, as it reports' : 'State']: (
          <span role="status" aria-label="Agent state" className="agent-state" data-tone={STATES[agent.state].tone}>
            {stateOf(agent)}
          </span>
        ),
        Model: figure('model'),
        'Who can talk to it': figure('respondTo', (access) => ACCESS_MEANINGS[access] ?? access),
        Prompt: figure('systemPrompt', (prompt) => counted(codePointCount(prompt), 'character')),
      }}
    />
  )
}
