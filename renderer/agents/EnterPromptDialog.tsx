import type { AgentDetail } from '../../shared/api/agents'
import { Button } from '../components/Button'
import { Dialog } from '../components/Dialog'
import { AgentText } from '../components/text/AgentText'
import { PromptField } from './PromptField'
import { Problems } from './SignBar'
import { NO_EDIT, useUnsentEdit } from './unsent-edit'
import { Risks, useSigning } from './useSigning'
import { nameOf } from './wording'

/** Records the prompt that an agent already runs, so that its drafts have something to be compared with. */
export function EnterPromptDialog({ agent, onClose }: { agent: AgentDetail; onClose(): void }) {
  const { edit, keep, markSigned } = useUnsentEdit(agent, 'baseline')
  const values = edit?.values ?? {}
  const signing = useSigning({ agent: agent.key, values, origin: { kind: 'baseline' } }, '', (batch) => {
    markSigned(batch)
    onClose()
  })
  if (!edit) return null
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" disabled={!signing.canSign} onClick={signing.sign}>
        Sign
      </Button>
    </>
  )
  const title = <AgentText text={`Enter the prompt that ${nameOf(agent)} runs`} isOneLine />
  return (
    <Dialog title={title} isWide actions={actions} onClose={onClose}>
      <p className="muted">
        It becomes the signed prompt{agent.settings.systemPrompt?.value && ', in place of the one you signed before'}.
        Drafts are compared with it, and the agent gets it when it next reads its settings.
      </p>
      <PromptField
        label="Prompt"
        autoFocus
        value={values.systemPrompt ?? ''}
        onChange={(systemPrompt) => keep(systemPrompt === '' ? NO_EDIT : { ...NO_EDIT, values: { systemPrompt } })}
      />
      <Risks risks={signing.preview?.risks ?? []} />
      <Problems problems={signing.problems} />
      {signing.confirmation}
    </Dialog>
  )
}
