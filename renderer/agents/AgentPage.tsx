import { useState } from 'react'
import type { AgentDetail } from '../../shared/api/agents'
import { Button } from '../components/Button'
import { EmptyState } from '../components/EmptyState'
import { Tabs } from '../components/Tabs'
import { useIntent } from '../components/useIntent'
import { AgentCommands } from '../commands/AgentCommands'
import { useShortcuts } from '../shortcuts/shortcuts'
import { navigate, usePlace } from '../state/navigation'
import { useCall } from '../state/useCall'
import { AgentHeader } from './AgentHeader'
import { BlameTab } from './BlameTab'
import { EditPane } from './EditPane'
import { EnterPromptDialog } from './EnterPromptDialog'
import { FilesTab } from './FilesTab'
import { showTab, TABS, useTab, type PageActions, type Task } from './page-state'
import { SettingsTab } from './SettingsTab'
import { SignPane } from './SignPane'
import { Standing } from './Standing'
import { Versions } from './Versions'

function AgentTabs({ agent, actions }: { agent: AgentDetail; actions: PageActions }) {
  const { tab } = useTab()
  /** The version that Versions and Blame show. Without one, the latest. */
  const [versionId, setVersionId] = useState<string>()
  const tabs = TABS.filter((name) => agent.pubkey !== '' || (name !== 'Files' && name !== 'Commands'))
  const shown = tabs.includes(tab) ? tab : 'Settings'
  const step = (by: number): void => showTab(tabs.at((tabs.indexOf(shown) + by) % tabs.length)!)
  useShortcuts('Agent', [
    { key: ']', label: 'Next tab', repeats: true, run: () => step(1) },
    { key: '[', label: 'Previous tab', repeats: true, run: () => step(-1) },
    ...tabs.map((name) => ({ label: `Show this agent’s ${name.toLowerCase()}`, run: () => showTab(name) })),
  ])
  const choice = { versionId, onPick: setVersionId }
  return (
    <Tabs
      label="About this agent"
      tabs={tabs.map((value) => ({ value, label: value }))}
      value={shown}
      onChange={showTab}
    >
      <div className="page agent-tab" tabIndex={0}>
        {(shown === 'Settings' || shown === 'Versions') && <Standing agent={agent} />}
        {shown === 'Settings' && <SettingsTab agent={agent} actions={actions} />}
        {shown === 'Files' && <FilesTab agent={agent} actions={actions} />}
        {shown === 'Versions' && <Versions agent={agent} actions={actions} {...choice} />}
        {shown === 'Blame' && <BlameTab agent={agent} {...choice} />}
        {shown === 'Commands' && <AgentCommands agent={agent.pubkey} />}
      </div>
    </Tabs>
  )
}

export function AgentPage({ agentKey }: { agentKey: string }) {
  const { value: agent, error } = useCall('agent', { key: agentKey })
  const [task, setTask] = useState<Task | null>(null)
  const [isEnteringPrompt, setEnteringPrompt] = useState(false)
  const fromDraft = usePlace((place) => place.draftId)
  const actions = { start: setTask, enterPrompt: () => setEnteringPrompt(true) }
  useIntent('enter-prompt', agent ? actions.enterPrompt : undefined)
  useIntent('show-versions', () => showTab('Versions'))

  if (error !== null || agent === null)
    return (
      <EmptyState
        icon="warning"
        title="This agent cannot be shown"
        actions={<Button onClick={() => navigate({ screen: 'agents' })}>Show my agents</Button>}
      >
        {error ?? 'It is not one of your agents. It becomes one when you add it, or accept its draft.'}
      </EmptyState>
    )
  if (!agent) return null

  function closePromptDialog(): void {
    setEnteringPrompt(false)
    if (fromDraft) navigate({ screen: 'inbox', draftId: fromDraft })
  }
  const onClose = (): void => setTask(null)
  return (
    <section className="agent-page" aria-label="Agent">
      {task?.is === 'edit' && <EditPane agent={agent} setting={task.setting} onClose={onClose} />}
      {task?.is === 'sign' && <SignPane agent={agent} {...task} onClose={onClose} />}
      {!task && (
        <>
          <AgentHeader agent={agent} actions={actions} />
          <AgentTabs agent={agent} actions={actions} />
        </>
      )}
      {isEnteringPrompt && <EnterPromptDialog agent={agent} onClose={closePromptDialog} />}
    </section>
  )
}
