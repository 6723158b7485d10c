import { ListBox, ListBoxItem, Text } from 'react-aria-components/ListBox'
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
      <ListBox className="options" renderEmptyState={() => <p className="option muted">Nothing matches</p>}>
        {options.map(({ value, label, description }) => (
          <ListBoxItem key={value} id={keyFor(value)} className="option" textValue={label}>
            {({ isSelected }) => (
              <>
                <span className="option-text">
                  <Text slot="label">
                    <bdi>{label}</bdi>
                  </Text>
                  {description && (
                    <Text slot="description" className="field-description">
                      <bdi>{description}</bdi>
                    </Text>
                  )}
                </span>
                {isSelected && <Icon name="check" />}
              </>
            )}
          </ListBoxItem>
        ))}
      </ListBox>
    </Popover>
  )
}
