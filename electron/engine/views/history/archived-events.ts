import { sealEvent } from '../../../../shared/protocol/archive/format'
import type { NostrEvent } from '../../../../shared/protocol/events/event'
import type { Signer } from '../../../../shared/protocol/events/signer'
import type { Store } from '../../store/store'

/**
 * What an archive holds. The list is fixed now, and each event is read when its turn comes. The owner's notes come
 * first, so that an import never shows a revoked key's draft as pending.
 */
export function archivedEvents(
  { history, drafts, notes, vault }: Pick<Store, 'history' | 'drafts' | 'notes' | 'vault'>,
  signer: Signer,
): (() => NostrEvent)[] {
  return [
    ...notes.events().map((note) => () => sealEvent(note, signer)),
    ...history.sealedRecords().map((record) => () => sealEvent(vault.open(record), signer)),
    ...history.archivedEvents(signer.pubkey).map(({ seq, isSealed }) => () => {
      const event = drafts.event(seq)
      return isSealed ? sealEvent(event, signer) : event
    }),
  ]
}
