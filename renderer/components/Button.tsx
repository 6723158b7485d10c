import type { ComponentProps, ReactNode } from 'react'
import { Button as AriaButton, type ButtonProps } from 'react-aria-components/Button'
import { Icon, type IconName } from './Icon'
import { Key, spokenKeys } from './Key'

type Props = Omit<ButtonProps, 'children' | 'className' | 'isDisabled' | 'render'> &
  Pick<ComponentProps<'button'>, 'ref' | 'title' | 'role' | 'disabled' | 'className' | 'aria-live'> & {
    /** `link` sits in a line of text. */
    variant?: 'default' | 'primary' | 'danger' | 'quiet' | 'link'
    size?: 'normal' | 'small'
    icon?: IconName
    /** Drawn as a key: "A", "Shift+R", "Mod+Enter". `useShortcuts` makes the key work. */
    shortcut?: string
    children?: ReactNode
  }

export function Button(props: Props) {
  const { variant = 'default', size = 'normal', icon, shortcut, className = '', children, ...others } = props
  const { disabled, title, role, 'aria-live': live, ...rest } = others
  // react-aria passes on only the attributes that it knows.
  const attributes = { title, role, 'aria-live': live, 'aria-keyshortcuts': shortcut && spokenKeys(shortcut) }
  return (
    <AriaButton
      className={`button ${className}`}
      data-variant={variant}
      data-size={size}
      isDisabled={disabled}
      render={(known) => <button {...known} {...attributes} />}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      {children}
      {shortcut && <Key keys={shortcut} isDecorative />}
    </AriaButton>
  )
}

/** A picture alone. `label` is its name and its tooltip. */
export function IconButton({
  label,
  className = '',
  ...rest
}: Omit<Props, 'children' | 'shortcut'> & { label: string }) {
  return <Button variant="quiet" className={`icon-button ${className}`} aria-label={label} title={label} {...rest} />
}
