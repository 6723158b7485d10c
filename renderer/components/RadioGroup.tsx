import type { ReactNode } from 'react'
import { RadioButton, RadioField, RadioGroup as AriaRadioGroup, Text } from 'react-aria-components/RadioGroup'
import { FieldLabel, FieldNote } from './FieldParts'
import type { FieldProps } from './fields'

type Props<Value> = FieldProps & {
  options: readonly { value: Value; label: ReactNode; description?: ReactNode }[]
  value: Value | null
  onChange: (value: Value) => void
}

export function RadioGroup<Value extends string>({ options, value, onChange, ...field }: Props<Value>) {
  return (
    <AriaRadioGroup
      className="field"
      value={value}
      isInvalid={Boolean(field.error)}
      onChange={(next) => onChange(next as Value)}
    >
      <FieldLabel {...field} />
      {options.map((option) => (
        <RadioField key={option.value} className="toggle" value={option.value}>
          <RadioButton>
            <span>{option.label}</span>
          </RadioButton>
          {option.description && (
            <Text slot="description" className="field-description">
              {option.description}
            </Text>
          )}
        </RadioField>
      ))}
      <FieldNote {...field} />
    </AriaRadioGroup>
  )
}
