import type { ComponentProps } from 'react'

type Props = ComponentProps<'button'> & {
  /** `link` sits in a line of text. */
  variant?: 'default' | 'primary' | 'danger' | 'quiet' | 'link'
  size?: 'normal' | 'small'
  /** Shown as a hint. `useShortcuts` makes the key work. */
  shortcut?: string
}

export function Button({ variant = 'default', size = 'normal', shortcut, className = '', children, ...rest }: Props) {
  return (
    <button
      type="button"
      className={`button ${className}`}
      data-variant={variant}
      data-size={size}
      aria-keyshortcuts={shortcut}
      {...rest}
    >
      {children}
      {shortcut && <kbd aria-hidden>{shortcut === 'Escape' ? 'Esc' : shortcut}</kbd>}
    </button>
  )
}
