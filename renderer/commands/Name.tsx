import type { ConversationRow } from '../../shared/api/chat'
import type { Person } from '../../shared/api/inbox'
import { shortNpub } from '../../shared/protocol/events/keys'
import { AgentText } from '../components/text/AgentText'

export const nameOf = ({ name, pubkey }: Person): string => name ?? shortNpub(pubkey)

const UUID_TAIL = /(?<=^[\da-f]{8})(-[\da-f]{4}){3}-[\da-f]{12}$/

export const titleOf = ({ name, address }: ConversationRow): string =>
  address.kind === 'direct'
    ? nameOf({ name, pubkey: address.pubkey })
    : `#${name ?? address.channel.replace(UUID_TAIL, '…')}`

/** Anyone can take any name, so the key stands beside it. */
export function Name({ person }: { person: Person }) {
  return (
    <>
      <AgentText text={nameOf(person)} />
      {person.name !== null && <span className="muted chat-key"> {shortNpub(person.pubkey)}</span>}
    </>
  )
}
