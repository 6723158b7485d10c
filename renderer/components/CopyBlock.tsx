import { Button } from './Button'
import { useCopy } from './useCopy'

/** Lines for a terminal. `label` completes the button's name, as in "Copy the command". */
export function CopyBlock({ label, text }: { label: string; text: string }) {
  const { isCopied, copy } = useCopy(text)
  return (
    <div className="copy-block">
      <pre>{text}</pre>
      <Button size="small" aria-live="polite" aria-label={`${isCopied ? 'Copied' : 'Copy'} ${label}`} onClick={copy}>
        {isCopied ? 'Copied' : 'Copy'}
      </Button>
    </div>
  )
}
