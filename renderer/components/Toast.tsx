import type { ReactNode } from 'react'
import { create } from 'zustand'
import { Icon } from './Icon'

type Props = { tone?: 'success' | 'warning'; action?: ReactNode; children: ReactNode }

/** A passing message. It takes a place in the layout, so it covers nothing. */
export function Toast({ tone, action, children }: Props) {
  return (
    <div className="notice-toast" data-tone={tone}>
      {tone && <Icon name={tone === 'success' ? 'check' : 'warning'} />}
      <div>{children}</div>
      {action}
    </div>
  )
}

const SHOWN_MS = 6000
const useLatest = create<Props | null>(() => null)
let timer: ReturnType<typeof setTimeout> | undefined

/** Says for a few seconds that something happened. What the owner must act on belongs in a `Banner`. */
export function showToast(text: string, tone: Props['tone'] = 'success'): void {
  useLatest.setState({ tone, children: text }, true)
  clearTimeout(timer)
  timer = setTimeout(() => useLatest.setState(null, true), SHOWN_MS)
}

/** Where `showToast` draws. The sidebar has the only one. */
export function ToastOutlet() {
  const latest = useLatest()
  return <div aria-live="polite">{latest && <Toast {...latest} />}</div>
}
