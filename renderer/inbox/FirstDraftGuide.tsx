import type { ReactNode } from 'react'
import type { AgentSummary } from '../../shared/api/inbox'
import { Button } from '../components/Button'
import { Checkbox } from '../components/Checkbox'
import { CopyBlock } from '../components/CopyBlock'
import { Icon } from '../components/Icon'
import { AgentText } from '../components/text/AgentText'
import { showToast } from '../components/Toast'
import { useShortcuts } from '../shortcuts/shortcuts'
import { bridge } from '../state/bridge'
import { openDialog } from '../state/dialogs'
import { navigate } from '../state/navigation'
import { useTopic } from '../state/topics'
import { finishGuide } from './hints'

type StepProps = { number: number; current: number; title: ReactNode; children: ReactNode }

function Step({ number, current, title, children }: StepProps) {
  return (
    <li aria-current={number === current ? 'step' : undefined} data-done={number < current || undefined}>
      <span className="guide-number" aria-hidden>
        {number < current ? <Icon name="check" /> : number}
      </span>
      <h3>{title}</h3>
      {number === current && <div className="guide-step">{children}</div>}
    </li>
  )
}

function StartAtLogin() {
  const settings = useTopic('settings')
  if (!settings?.builtIn || settings.startAtLogin === null) return null
  async function change(on: boolean): Promise<void> {
    const result = await bridge.setStartAtLogin({ on })
    if (!result.ok) showToast(result.error, 'warning')
  }
  return (
    <Checkbox
      label="Start at login"
      description="Your agents reach you through this computer, so after a restart they need Countersign to be running."
      checked={settings.startAtLogin}
      onChange={(on) => void change(on)}
    />
  )
}

/** From an empty profile to a first draft. Each step ticks itself off. */
export function FirstDraftGuide({ agents, children }: { agents: AgentSummary[]; children: ReactNode }) {
  // An agent that brought its own key has no invite to use.
  const ready = agents.find(({ seenAt }) => seenAt !== null) ?? agents.find(({ hasInvite }) => !hasInvite)
  const agent = ready ?? agents[0]
  const current = ready ? 3 : agent ? 2 : 1
  const name = <AgentText text={agent?.name ?? 'The agent'} isOneLine />
  const showInvite = (): void => navigate({ screen: 'agents', agent: agent?.key, intent: 'show-invite' })
  useShortcuts('Getting started', [
    { key: 'i', label: 'Show the invite', disabled: current !== 2, run: showInvite },
    { label: 'Hide the guide', disabled: current === 1, run: finishGuide },
  ])

  return (
    <section className="guide" aria-label="Getting started">
      <h2 className="title">Get your first draft</h2>
      <p className="muted">When an agent wants to change its instructions, the change waits here for your signature.</p>
      <ol className="card" aria-live="polite">
        <Step number={1} current={current} title={agent ? <>You added {name}</> : 'Add your first agent'}>
          <p>Give it a name, and you get an invite for it.</p>
          <Button variant="primary" shortcut="N" onClick={() => openDialog({ name: 'add-agent' })}>
            Add agent
          </Button>
        </Step>
        <Step
          number={2}
          current={current}
          title={
            ready ? (
              <>
                {name} {ready.seenAt === null ? 'has its own key' : 'has joined'}
              </>
            ) : (
              'Paste the invite where the agent runs'
            )
          }
        >
          <p>
            Run <code>countersign join</code> there, and it asks for the invite. This page notices when {name} has
            joined.
          </p>
          <Button shortcut="I" onClick={showInvite}>
            Show invite
          </Button>
        </Step>
        <Step number={3} current={current} title="Put its instructions under review">
          <p>Run this in the agent’s folder. The file arrives here as a draft, and so does each later edit to it.</p>
          <CopyBlock label="the command" text="countersign watch AGENTS.md" />
        </Step>
      </ol>
      <StartAtLogin />
      {children}
      {current > 1 && (
        <Button variant="link" size="small" onClick={finishGuide}>
          Hide this guide
        </Button>
      )}
    </section>
  )
}
