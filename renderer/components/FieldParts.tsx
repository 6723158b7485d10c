import { FieldError } from 'react-aria-components/FieldError'
import { Label } from 'react-aria-components/Label'
import { Text } from 'react-aria-components/Text'
import type { FieldProps } from './fields'

/** The label of a react-aria field. */
export function FieldLabel({ label, isLabelHidden }: FieldProps) {
  return <Label className={isLabelHidden ? 'visually-hidden' : 'field-label'}>{label}</Label>
}

/** What goes under a react-aria field: its error, or else its description. */
export function FieldNote({ description, error }: FieldProps) {
  if (error)
    return (
      <FieldError className="field-error">
        <span role="alert">{error}</span>
      </FieldError>
    )
  if (!description) return null
  return (
    <Text slot="description" className="field-description">
      {description}
    </Text>
  )
}
