import type { Change } from '../../shared/api/inbox'
import { RESPOND_TO } from '../../shared/protocol/drafts/fields'
import { isLongText } from '../../shared/protocol/drafts/request'
import { spellOut, withoutHidden } from '../../shared/review/text/hidden'
import { Button } from '../components/Button'
import { TextField } from '../components/fields'
import { Select } from '../components/Select'
import { TextEditor } from '../components/text/TextEditor'
import { useShortcuts } from '../shortcuts/shortcuts'
import type { UpdateWork } from './saved-work'
import { settingTitle } from '../components/setting/names'
import { ACCESS_MEANINGS } from '../components/setting/access'
import { AS_SENT, hasEdits, valueToSign, withEdit, type Work } from './work'

type Props = { changes: Change[]; work: Work; update: UpdateWork; onClose: () => void }

const ACCESS_OPTIONS = RESPOND_TO.map((value) => ({ value: value as string, label: ACCESS_MEANINGS[value] ?? value }))

/** The diff below it follows the typing, so what is signed stays in view as a diff. */
export function Editor({ changes, work, update, onClose }: Props) {
  const valueOf = (change: Change): string => valueToSign(work, change) ?? ''
  const cleaned = (change: Change): string => withoutHidden(valueOf(change), { isOneLine: !isLongText(change.key) })
  const disguised = changes.filter((change) => cleaned(change) !== valueOf(change))
  const removeHidden = (): void =>
    update((latest) => disguised.reduce((next, change) => withEdit(next, change, cleaned(change)), latest))
  useShortcuts('Review', [
    { key: 'U', label: 'Remove hidden characters', disabled: disguised.length === 0, run: removeHidden },
    { key: 'Mod+Enter', label: 'Finish editing', run: onClose },
  ])

  const text = changes.find(({ key }) => isLongText(key))
  const control = (change: Change) => ({
    label: spellOut(settingTitle(change.key), { isOneLine: true }),
    value: valueOf(change),
    autoFocus: change === (text ?? changes[0]),
    onChange: (value: string) => update((latest) => withEdit(latest, change, value)),
  })

  return (
    <div className="card editor" role="group" aria-label="Edit before accepting">
      <div className="card-header">
        <strong>Edit before accepting</strong>
        <span className="muted small">The agent is told that you did.</span>
        <span className="cluster push-end">
          {disguised.length > 0 && (
            <Button size="small" onClick={removeHidden}>
              Remove hidden characters
            </Button>
          )}
          <Button
            size="small"
            aria-disabled={!hasEdits(work)}
            onClick={() => update((latest) => ({ ...latest, ...AS_SENT }))}
          >
            Discard edits
          </Button>
          <Button size="small" shortcut="Mod+Enter" onClick={onClose}>
            Done
          </Button>
        </span>
      </div>
      <div className="card-body editor-fields">
        {changes
          .filter((change) => change !== text)
          .map((change) =>
            change.key === 'respondTo' ? (
              <Select key={change.key} {...control(change)} options={ACCESS_OPTIONS} />
            ) : (
              <TextField key={change.key} {...control(change)} />
            ),
          )}
        {text && (
          <div className="editor-text">
            <TextEditor {...control(text)} />
          </div>
        )}
      </div>
    </div>
  )
}
