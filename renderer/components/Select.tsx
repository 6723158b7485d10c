import { Button, Select as AriaSelect, SelectValue } from 'react-aria-components/Select'
import { FieldLabel, FieldNote } from './FieldParts'
import { leaveOnEscape, type FieldProps } from './fields'
import { Icon } from './Icon'
import { keyFor, Options, valueFor, type Option } from './Options'

type Props<Value extends string> = FieldProps & {
  options: readonly Option<Value>[]
  value: Value | null
  onChange: (value: Value) => void
  placeholder?: string
  size?: 'normal' | 'small'
  className?: string
  autoFocus?: boolean
  disabled?: boolean
}

export function Select<Value extends string>(props: Props<Value>) {
  const { options, value, onChange, placeholder = 'Choose…', size, className = '', autoFocus, disabled } = props
  return (
    <AriaSelect
      className={`field ${className}`}
      data-size={size}
      value={value === null ? null : keyFor(value)}
      onChange={(key) => key !== null && onChange(valueFor(key) as Value)}
      isInvalid={Boolean(props.error)}
      isDisabled={disabled}
      validationBehavior="aria"
      {...{ placeholder, autoFocus }}
    >
      <FieldLabel {...props} />
      <Button className="input picker" render={(known) => <button {...known} onKeyDownCapture={leaveOnEscape} />}>
        <SelectValue className="truncate">{({ selectedText }) => <bdi>{selectedText || placeholder}</bdi>}</SelectValue>
        <Icon name="down" />
      </Button>
      <FieldNote {...props} />
      <Options options={options} />
    </AriaSelect>
  )
}
