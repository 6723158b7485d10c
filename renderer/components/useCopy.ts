import { useEffect, useState } from 'react'
import { bridge } from '../state/bridge'

const ACKNOWLEDGE_MS = 1500

/** `isCopied` stays true for a moment after the clipboard has the text. */
export function useCopy(text: string): { isCopied: boolean; copy: () => void } {
  const [isCopied, setCopied] = useState(false)
  useEffect(() => {
    if (!isCopied) return
    const timer = setTimeout(() => setCopied(false), ACKNOWLEDGE_MS)
    return () => clearTimeout(timer)
  }, [isCopied])
  return { isCopied, copy: () => void bridge.copyText({ text }).then(() => setCopied(true)) }
}
