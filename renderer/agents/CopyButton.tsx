import { Copy } from 'lucide-react'
import { Button } from '../components/Button'
import { useCopy } from '../components/useCopy'

export function CopyButton({ text }: { text: string }) {
  const { isCopied, copy } = useCopy(text)
  return (
    <Button size="small" icon={isCopied ? 'check' : Copy} aria-live="polite" onClick={copy}>
      {isCopied ? 'Copied' : 'Copy'}
    </Button>
  )
}
