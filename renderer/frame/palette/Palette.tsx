import { useState } from 'react'
import { Autocomplete } from 'react-aria-components/Autocomplete'
import { Dialog } from 'react-aria-components/Dialog'
import { Header } from 'react-aria-components/Header'
import { ListBox, ListBoxItem, ListBoxSection } from 'react-aria-components/ListBox'
import { Modal, ModalOverlay } from 'react-aria-components/Modal'
import { Input, TextField } from 'react-aria-components/TextField'
import { flushSync } from 'react-dom'
import { grouped } from '../../../shared/protocol/base/text'
import { Avatar } from '../../components/Avatar'
import { Icon } from '../../components/Icon'
import { Key, KeyLegend } from '../../components/Key'
import { RelativeTime } from '../../components/RelativeTime'
import { AgentText } from '../../components/text/AgentText'
import { closeDialog } from '../../state/dialogs'
import type { Entry } from './entries'
import { useSections } from './useSections'
import './palette.css'

const LABEL = 'Find an action, agent or draft'

/** The focus goes back where it was in the next frame. An action that moves it must come after that. */
function choose({ run }: Entry): void {
  flushSync(closeDialog)
  requestAnimationFrame(run)
}

function Item({ entry }: { entry: Entry }) {
  const { id, label, detail, person, keys, at } = entry
  return (
    <ListBoxItem id={id} className="option" textValue={label} onAction={() => choose(entry)}>
      {person && <Avatar name={person.name} pubkey={person.pubkey} size="small" />}
      <span className="truncate">
        <AgentText text={label} />
      </span>{' '}
      <span className="palette-detail truncate">{detail && <AgentText text={detail} />}</span>
      {at !== undefined && <RelativeTime at={at} form="short" />}
      {keys && <Key keys={keys} isDecorative />}
    </ListBoxItem>
  )
}

export function Palette() {
  const [typed, setTyped] = useState('')
  const sections = useSections(typed)
  return (
    <ModalOverlay className="dialog-overlay" isOpen isDismissable onOpenChange={closeDialog}>
      <Modal className="dialog palette">
        <Dialog aria-label="Command palette">
          <Autocomplete inputValue={typed} onInputChange={setTyped}>
            <TextField
              className="palette-field"
              aria-label={LABEL}
              autoFocus
              onKeyDown={(event) => event.key === 'Escape' && closeDialog()}
            >
              <Icon name="search" />
              <Input role="combobox" aria-expanded dir="auto" placeholder={`${LABEL}…`} />
            </TextField>
            {/* Each search is a new list, so that Enter always takes its first result, and takes nothing before one. */}
            <ListBox
              key={typed}
              autoFocus={typed.trim() !== '' && 'first'}
              className="options"
              aria-label="Results"
              renderEmptyState={() => <p className="option muted">Nothing matches. Try fewer words.</p>}
            >
              {sections.map(({ title, items, total }) => (
                <ListBoxSection key={title} id={title}>
                  <Header className="options-header">
                    {title} {total > items.length && `· ${items.length} of ${grouped(total)}`}
                  </Header>
                  {items.map((entry) => (
                    <Item key={entry.id} entry={entry} />
                  ))}
                </ListBoxSection>
              ))}
            </ListBox>
          </Autocomplete>
          <p className="options-foot" aria-hidden>
            <KeyLegend meanings={{ 'ArrowUp+ArrowDown': 'move', Enter: 'choose', Escape: 'close' }} />
          </p>
        </Dialog>
      </Modal>
    </ModalOverlay>
  )
}
