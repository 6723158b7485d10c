import type { ReactNode } from 'react'
import { grouped } from '../../shared/protocol/base/text'
import type { Tone } from './Banner'

export function Badge({ tone, children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className="badge" data-tone={tone}>
      {children}
    </span>
  )
}

/** A state in a word or two, after a dot of its colour. */
export function StatusDot({ tone, children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className="status-dot" data-tone={tone}>
      {children}
    </span>
  )
}

export function WordCounts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="word-counts" title={`Words: ${grouped(added)} added, ${grouped(removed)} removed`}>
      <span>+{grouped(added)}</span> <span>−{grouped(removed)}</span>
    </span>
  )
}
