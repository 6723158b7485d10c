import { Copy } from 'lucide-react'
import { Button } from './Button'
import { useCopy } from './useCopy'

/** `label` completes the button's name, as in "Copy the command". */
type Props = { label?: string; text: string }

export function CopyButton({ label, text }: Props) {
  const { isCopied, copy } = useCopy(text)
  const word = isCopied ? 'Copied' : 'Copy'
  return (
    <Button
      size="small"
      icon={isCopied ? 'check' : Copy}
      aria-live="polite"
      aria-label={label && `${word} ${label}`}
      onClick={copy}
    >
      {word}
    </Button>
  )
}

/** Lines for a terminal. */
export function CopyBlock(props: Props) {
  return (
    <div className="copy-block">
      <pre>{props.text}</pre>
      <CopyButton {...props} />
    </div>
  )
}
