import type { ReactNode } from 'react'
import { Icon, type IconName } from './Icon'

/** `children` and `actions` say what to do next. */
type Props = { title: string; icon?: IconName; actions?: ReactNode; children?: ReactNode }

export function EmptyState({ title, icon, actions, children }: Props) {
  return (
    <div className="empty-state">
      {icon && <Icon name={icon} />}
      <h2>{title}</h2>
      {children && <div className="muted">{children}</div>}
      {actions && <div className="cluster">{actions}</div>}
    </div>
  )
}
