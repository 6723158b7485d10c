import type { ReactNode } from 'react'
import { CheckboxButton, CheckboxField, Text } from 'react-aria-components/Checkbox'

type Props = {
  label: ReactNode
  /** Screen readers still read it. */
  isLabelHidden?: boolean
  description?: ReactNode
  checked: boolean
  isIndeterminate?: boolean
  disabled?: boolean
  onChange: (checked: boolean) => void
}

export function Checkbox({ label, isLabelHidden, description, checked, disabled, ...rest }: Props) {
  return (
    <CheckboxField className="toggle" isSelected={checked} isDisabled={disabled} {...rest}>
      <CheckboxButton>
        <span className={isLabelHidden ? 'visually-hidden' : undefined}>{label}</span>
      </CheckboxButton>
      {description && (
        <Text slot="description" className="field-description">
          {description}
        </Text>
      )}
    </CheckboxField>
  )
}
