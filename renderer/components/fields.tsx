import { useId, type ComponentProps, type KeyboardEvent, type ReactNode } from 'react'

export type FieldProps = {
  label: string
  /** Screen readers still read it. */
  isLabelHidden?: boolean
  description?: ReactNode
  error?: string | null
}

type Control<Tag extends 'input' | 'textarea'> = FieldProps &
  Omit<ComponentProps<Tag>, 'onChange' | 'value'> & { value: string; onChange: (value: string) => void }

type Wiring = { id: string; className: string; 'aria-invalid': boolean; 'aria-describedby': string | undefined }

/** Escape hands the keyboard back to the shortcuts, and keeps what was typed. In a dialog it closes the dialog. */
export function leaveOnEscape(event: KeyboardEvent): void {
  if (event.key !== 'Escape' || event.defaultPrevented || event.nativeEvent.isComposing) return
  if (!(event.target instanceof HTMLElement) || event.target.closest('.dialog')) return
  event.preventDefault()
  event.target.blur()
}

function Field(props: FieldProps & { className?: string; children: (wiring: Wiring) => ReactNode }) {
  const { label, isLabelHidden, description, error, className = '', children } = props
  const id = useId()
  const noteId = error || description ? `${id}-note` : undefined
  return (
    <div className={`field ${className}`} onKeyDown={leaveOnEscape}>
      <label htmlFor={id} className={isLabelHidden ? 'visually-hidden' : undefined}>
        {label}
      </label>
      {children({ id, className: 'input', 'aria-invalid': Boolean(error), 'aria-describedby': noteId })}
      {error ? (
        <p id={noteId} className="field-error" role="alert">
          {error}
        </p>
      ) : (
        description && (
          <p id={noteId} className="field-description">
            {description}
          </p>
        )
      )}
    </div>
  )
}

export function TextField({
  label,
  isLabelHidden,
  description,
  error,
  className,
  onChange,
  ...rest
}: Control<'input'>) {
  return (
    <Field {...{ label, isLabelHidden, description, error, className }}>
      {(wiring) => (
        <input
          dir="auto"
          autoComplete="off"
          spellCheck={false}
          {...wiring}
          {...rest}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  )
}

const heightOf = (rows: number): string => `calc(${rows}lh + 10px)`

/** It grows with its text, from `rows` lines up to `maxRows`, and then scrolls. */
export function TextArea({
  rows = 1,
  maxRows = 12,
  label,
  isLabelHidden,
  description,
  error,
  className,
  onChange,
  ...rest
}: Control<'textarea'> & { maxRows?: number }) {
  return (
    <Field {...{ label, isLabelHidden, description, error, className }}>
      {(wiring) => (
        <textarea
          style={{ minHeight: heightOf(rows), maxHeight: heightOf(Math.max(rows, maxRows)) }}
          dir="auto"
          spellCheck={false}
          {...wiring}
          {...rest}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  )
}
