import { Signature } from 'lucide-react'
import { Button } from '../components/Button'
import { TextArea } from '../components/fields'
import { AgentText } from '../components/text/AgentText'
import { settingList } from '../components/setting/list'
import { useShortcuts } from '../shortcuts/shortcuts'
import type { Signing } from './useSigning'

type Props = { signing: Signing; reason: string; onReason(reason: string): void }

export function Problems({ problems }: Pick<Signing, 'problems'>) {
  return problems.map((problem) => (
    <p key={problem} className="field-error" role="alert">
      <AgentText text={problem} />
    </p>
  ))
}

/** The foot of a change: the reason, and Sign. */
export function SignBar({ signing, reason, onReason }: Props) {
  const { preview, problems, canSign, sign, confirmation } = signing
  useShortcuts('Change', [{ key: 'Mod+Enter', label: 'Sign this change', run: sign, disabled: !canSign }])
  return (
    <div className="sign-bar">
      <Problems problems={problems} />
      {preview && preview.changes.length > 1 && (
        <p className="muted small truncate">
          <AgentText
            text={`${preview.changes.length} settings change: ${settingList(preview.changes.map(({ key }) => key))}`}
            isOneLine
          />
        </p>
      )}
      <TextArea
        label="Reason"
        isLabelHidden
        placeholder="Reason (the agent reads it)"
        maxRows={4}
        value={reason}
        onChange={onReason}
      />
      <Button
        variant="primary"
        icon={Signature}
        shortcut="Mod+Enter"
        disabled={!canSign}
        onClick={(event) => event.detail < 2 && sign()}
      >
        Sign
      </Button>
      {confirmation}
    </div>
  )
}
