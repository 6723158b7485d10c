import type { ReactNode } from 'react'
import type { Tone } from './Banner'
import { Icon } from './Icon'

export function Badge({ tone, children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className="badge" data-tone={tone}>
      {(tone === 'warning' || tone === 'danger') && <Icon name="warning" />}
      {children}
    </span>
  )
}
