import { npubOf, shortNpub } from '../../shared/protocol/events/keys'
import { useCopy } from './useCopy'

/** A shortened npub that copies the whole one. */
export function Npub({ pubkey }: { pubkey: string }) {
  const npub = npubOf(pubkey)
  const { isCopied, copy } = useCopy(npub)
  return (
    <button type="button" className="npub" title={`Copy ${npub}`} data-copied={isCopied || undefined} onClick={copy}>
      <span>{shortNpub(pubkey)}</span>
      <span aria-live="polite">{isCopied && 'Copied'}</span>
    </button>
  )
}
