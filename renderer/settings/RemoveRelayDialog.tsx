import type { Result } from '../../shared/protocol/base/result'
import { counted } from '../../shared/protocol/base/text'
import { Banner } from '../components/Banner'
import { ConfirmDialog } from '../components/Dialog'
import { ActionError } from '../setup/forms'
import { useAction } from '../setup/useAction'
import { useTopic } from '../state/topics'

type Props = { url: string; remove: () => Promise<Result<null>>; onClose: () => void }

export function RemoveRelayDialog({ url, remove, onClose }: Props) {
  const action = useAction()
  const waiting = useTopic('decisions')?.filter(({ state }) => state === 'waiting').length ?? 0

  async function confirm(): Promise<Result<null>> {
    const removed = await remove()
    if (removed.ok) onClose()
    return removed
  }

  return (
    <ConfirmDialog
      title="Remove this relay?"
      confirmLabel="Remove"
      isDangerous
      onConfirm={() => action.run(confirm)}
      onClose={onClose}
    >
      <p>
        You will no longer see drafts that agents send to <code>{url}</code>. The drafts and history that you already
        have stay.
      </p>
      {waiting > 0 && (
        <Banner tone="warning" title={`${counted(waiting, 'decision')} not sent yet.`}>
          An agent that uses only this relay will not learn of yours.
        </Banner>
      )}
      <ActionError action={action} />
    </ConfirmDialog>
  )
}
