import { Ellipsis } from 'lucide-react'
import type { ReactNode } from 'react'
import { Menu as AriaMenu, MenuItem, MenuTrigger, Popover } from 'react-aria-components/Menu'
import { IconButton } from './Button'
import { Icon, type IconName } from './Icon'
import { Key } from './Key'

export type MenuAction = {
  label: string
  run: () => void
  icon?: IconName
  /** Only a hint, as on a `Button`. */
  shortcut?: string
  isDangerous?: boolean
  disabled?: boolean
}

/** It opens from a "…" button named `label`, or from the `Button` given as its child. */
export function Menu({
  label,
  items,
  children,
}: {
  label: string
  items: readonly MenuAction[]
  children?: ReactNode
}) {
  return (
    <MenuTrigger>
      {children ?? <IconButton icon={Ellipsis} label={label} />}
      <Popover className="popover" offset={4} placement="bottom end">
        <AriaMenu className="options" aria-label={label}>
          {items.map(({ label, run, icon, shortcut, isDangerous, disabled }) => (
            <MenuItem
              key={label}
              id={label}
              className="option"
              textValue={label}
              data-danger={isDangerous || undefined}
              isDisabled={disabled}
              onAction={run}
            >
              {icon && <Icon name={icon} />}
              <span className="option-text">{label}</span>
              {shortcut && <Key keys={shortcut} isDecorative />}
            </MenuItem>
          ))}
        </AriaMenu>
      </Popover>
    </MenuTrigger>
  )
}
