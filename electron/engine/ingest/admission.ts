import { CHANNEL_DETAILS_KIND } from '../../../shared/protocol/drafts/channel'
import { purposeOf, slotOf } from '../../../shared/protocol/control/app-data'
import { reportSlot } from '../../../shared/protocol/control/report'
import { authTagOf } from '../../../shared/protocol/drafts/attestation'
import { DRAFT_KIND, RESOLUTION_KIND } from '../../../shared/protocol/drafts/envelope'
import { DELETION_KIND, PROFILE_KIND, tagValue } from '../../../shared/protocol/events/event'
import { eventId } from '../../../shared/protocol/events/signatures'
import { RECORD_KINDS } from '../../../shared/review/agents/buzz-records'
import type { Filing } from './filing'
import type { Incoming } from './source'

/**
 * - `check`: it goes through every check.
 * - `check-if-backed`: it is from a stranger, and is wanted only if the owner attested that key or answered it.
 * - `copy`: it has the very words of an event that passed before.
 * - `left-out`: a stranger's draft for which there is no room.
 */
export type Admission = 'check' | 'check-if-backed' | 'copy' | 'left-out' | 'unwanted'

/** Decides before any cryptography, so that events nobody asked for cost next to nothing. */
export function admit(incoming: Incoming, filing: Filing, { isAnswered }: { isAnswered: boolean }): Admission {
  const { event, source } = incoming
  const { store, strangers, owner } = filing
  const { kind, pubkey } = event
  const claimsAttestation = (): boolean => authTagOf(event)?.[1] === owner
  const wantedIf = (isWanted: boolean): Admission => (isWanted ? 'check' : 'unwanted')
  if (filing.isStored(incoming)) return eventId(event) === event.id ? 'copy' : 'check'

  // Asking by `#p` also returns the exchanges in which this key is somebody else's agent.
  if (kind === RESOLUTION_KIND) return wantedIf(pubkey === owner || tagValue(event, 'agent') !== owner)
  if (kind === DRAFT_KIND) {
    if (pubkey === owner) return 'unwanted'
    if (source.vouches || source.url === null || strangers.isVerified(pubkey)) return 'check'
    if (isAnswered) return 'check-if-backed'
    if (store.drafts.resolutionsOf({ id: event.id, agent: pubkey }).length > 0 || strangers.admit(event)) return 'check'
    return claimsAttestation() ? 'check-if-backed' : 'left-out'
  }
  if (kind === DELETION_KIND) return wantedIf(filing.deletionTargets(incoming).length > 0)
  if (kind === CHANNEL_DETAILS_KIND) return wantedIf(pubkey === source.self)

  const purpose = purposeOf(event)
  const isAboutItself = kind === PROFILE_KIND || (purpose === 'report' && slotOf(event) === reportSlot(owner))
  if (!isAboutItself)
    return wantedIf(pubkey === owner && (purpose ? purpose !== 'report' : RECORD_KINDS.includes(kind)))
  if (store.senders.all.has(pubkey)) return 'check'
  return claimsAttestation() ? 'check-if-backed' : 'unwanted'
}
