import { ListBox, ListBoxItem } from 'react-aria-components/ListBox'
import { Popover } from 'react-aria-components/Popover'
import { Icon } from './Icon'

/** A label is plain text. Pass what an agent wrote through `spellOut` first. */
export type Option<Value extends string = string> = { value: Value; label: string; description?: string }

/** react-aria takes an empty key for no choice, and "" is a value here, as in "All agents". */
export const keyFor = (value: string): string => `=${value}`
export const valueFor = (key: string | number): string => String(key).slice(1)

/** The list that a select or a combo box opens. */
export function Options({ options }: { options: readonly Option[] }) {
  return (
    <Popover className="popover" offset={4} placement="bottom start">
      <section className="options-frame" aria-label="Choices">
        <ListBox className="options" renderEmptyState={() => <p className="option muted">Nothing matches</p>}>
          {options.map(({ value, label, description }) => (
            <ListBoxItem key={value} id={keyFor(value)} className="option" textValue={label}>
              {({ isSelected }) => (
                <>
                  <span className="option-text">
                    <bdi>{label}</bdi> {description && <bdi className="field-description">{description}</bdi>}
                  </span>
                  {isSelected && <Icon name="check" />}
                </>
              )}
            </ListBoxItem>
          ))}
        </ListBox>
      </section>
    </Popover>
  )
}
