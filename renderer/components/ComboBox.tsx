import { useContext, useLayoutEffect, useRef, type ReactNode } from 'react'
import { ComboBox as AriaComboBox, ComboBoxStateContext, Input } from 'react-aria-components/ComboBox'
import { Group } from 'react-aria-components/Group'
import { IconButton } from './Button'
import { FieldLabel, FieldNote } from './FieldParts'
import { leaveOnEscape, type FieldProps } from './fields'
import { keyFor, Options, valueFor, type Option } from './Options'

type Props = FieldProps & {
  options: readonly Option[]
  /** The chosen option's value. With `allowsCustomValue` it is the text in the field, which picking an option replaces with its value. */
  value: string | null
  /** Emptying the field gives "". */
  onChange: (value: string) => void
  allowsCustomValue?: boolean
  placeholder?: string
  size?: 'normal' | 'small'
  className?: string
  autoFocus?: boolean
}

const MOST_SUGGESTIONS = 50

function suggestionsFor(typed: string, options: readonly Option[]): Option[] {
  const text = typed.trim().toLowerCase()
  const matches = ({ value, label }: Option): boolean =>
    label.toLowerCase().includes(text) || value.toLowerCase().startsWith(text)
  return options.filter((option) => option.value !== typed && matches(option)).slice(0, MOST_SUGGESTIONS)
}

/**
 * While the list is open, react-aria hides the rest of the page from screen readers, though Tab still reaches it. That
 * is meant for touch screens. It leaves alone what is marked as a top layer.
 */
function InputGroup({ children }: { children: ReactNode }) {
  const group = useRef<HTMLDivElement>(null)
  const isOpen = useContext(ComboBoxStateContext)?.isOpen
  useLayoutEffect(() => {
    const layer = isOpen ? group.current?.closest('body > *') : null
    layer?.setAttribute('data-react-aria-top-layer', 'true')
    return () => layer?.removeAttribute('data-react-aria-top-layer')
  }, [isOpen])
  return (
    <Group ref={group} className="input picker">
      {children}
    </Group>
  )
}

/** A select for a long list: typing narrows the options. */
export function ComboBox(props: Props) {
  const { options, value, onChange, allowsCustomValue, placeholder, size, className = '', autoFocus } = props
  const pick = (key: string | number | null): void => void (key !== null && onChange(valueFor(key)))
  const binding = allowsCustomValue
    ? {
        allowsCustomValue,
        inputValue: value ?? '',
        onInputChange: onChange,
        value: null,
        onChange: pick,
        defaultFilter: () => true,
      }
    : {
        allowsEmptyCollection: true,
        value: options.some((option) => option.value === value) ? keyFor(value ?? '') : null,
        onChange: (key: string | number | null) => onChange(key === null ? '' : valueFor(key)),
      }
  return (
    <AriaComboBox
      className={`field ${className}`}
      data-size={size}
      isInvalid={Boolean(props.error)}
      validationBehavior="aria"
      autoFocus={autoFocus}
      {...binding}
    >
      <FieldLabel {...props} />
      <InputGroup>
        <Input
          dir="auto"
          placeholder={placeholder}
          onKeyDownCapture={(event) => event.currentTarget.ariaExpanded !== 'true' && leaveOnEscape(event)}
        />
        <IconButton icon="down" label="Show choices" />
      </InputGroup>
      <FieldNote {...props} />
      <Options options={allowsCustomValue ? suggestionsFor(value ?? '', options) : options} />
    </AriaComboBox>
  )
}
