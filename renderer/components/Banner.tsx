import type { ReactNode } from 'react'
import { Icon, type IconName } from './Icon'

export type Tone = 'info' | 'warning' | 'danger' | 'success'

const ICONS: Record<Tone, IconName> = { info: 'info', warning: 'warning', danger: 'warning', success: 'check' }

type Props = {
  tone?: Tone
  /** A few bold words that open the text. */
  title?: ReactNode
  actions?: ReactNode
  /** `alert` has a screen reader read it out when it appears. */
  role?: 'alert' | 'status'
  children?: ReactNode
}

export function Banner({ tone = 'info', title, actions, role, children }: Props) {
  return (
    <div className="banner" data-tone={tone} role={role}>
      <Icon name={ICONS[tone]} />
      <div className="banner-text">
        {title && <strong>{title} </strong>}
        {children}
      </div>
      {actions && <div className="cluster">{actions}</div>}
    </div>
  )
}
