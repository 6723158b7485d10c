import { useState, type ReactNode } from 'react'
import type { AgentDetail, ChangePreview } from '../../shared/api/agents'
import { isField, keysOf, labelOf, type SettingKey } from '../../shared/protocol/drafts/request'
import { spellOut } from '../../shared/review/text/hidden'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { Checkbox } from '../components/Checkbox'
import { DetailHeader } from '../components/panes'
import { AgentText } from '../components/text/AgentText'
import { settingList } from '../components/setting/list'
import { SettingChange } from '../components/setting/SettingChange'
import { useShortcuts } from '../shortcuts/shortcuts'
import type { WrittenChange } from './page-state'
import { SignBar } from './SignBar'
import { Risks, useSigning } from './useSigning'
import { nameOf } from './wording'

/** What signing would do, against the agent's current settings. */
export function Preview({ preview: { risks, changes, effects } }: { preview: ChangePreview }): ReactNode {
  return (
    <>
      <Risks risks={risks} />
      {changes.map(({ key, current, proposed }, i) => (
        <SettingChange
          key={key}
          setting={key}
          before={current?.value}
          after={proposed}
          caption={current ? undefined : isField(key) ? 'no earlier value is known' : 'new file'}
          hasShortcuts={i === changes.length - 1}
        />
      ))}
      {changes.length > 0 && effects.length > 0 && (
        <p className="muted small">
          <AgentText text={effects.join(' ')} />
        </p>
      )}
    </>
  )
}

type Props = WrittenChange & { agent: AgentDetail; onClose(): void }

/** A change that is already written, such as a restore. The owner can leave settings out of it. */
export function SignPane({ agent, title, change, untouched = [], onClose }: Props) {
  const [reason, setReason] = useState('')
  const [leftOut, setLeftOut] = useState<SettingKey[]>([])
  const keys = keysOf(change.values)
  const values = Object.fromEntries(
    keys.filter((key) => !leftOut.includes(key)).map((key) => [key, change.values[key]]),
  )
  const signing = useSigning({ ...change, values }, reason, onClose)
  useShortcuts('Change', [{ key: 'Escape', label: 'Cancel this change', run: onClose }])
  return (
    <>
      <DetailHeader title={title} meta={<AgentText text={`${nameOf(agent)} · this makes a new version`} isOneLine />}>
        <Button autoFocus onClick={onClose}>
          Cancel
        </Button>
      </DetailHeader>
      <div className="page agent-tab" tabIndex={0}>
        {untouched.length > 0 && (
          <Banner title="Not restored:">
            <AgentText text={settingList(untouched)} isOneLine />. That version has no value for{' '}
            {untouched.length === 1 ? 'it, so it stays as it is' : 'them, so they stay as they are'} now.
          </Banner>
        )}
        {keys.length > 1 && (
          <div className="cluster agent-includes">
            {keys.map((key) => (
              <Checkbox
                key={key}
                label={`Include ${spellOut(labelOf(key))}`}
                checked={!leftOut.includes(key)}
                onChange={(isIn) => setLeftOut(isIn ? leftOut.filter((each) => each !== key) : [...leftOut, key])}
              />
            ))}
          </div>
        )}
        {signing.preview && <Preview preview={signing.preview} />}
        {signing.preview?.changes.length === 0 && <p className="muted">There is nothing to change.</p>}
      </div>
      <SignBar signing={signing} reason={reason} onReason={setReason} />
    </>
  )
}
