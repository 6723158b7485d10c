import type { Person } from '../../../shared/api/inbox'
import { Npub } from '../Npub'
import { AgentText } from './AgentText'

/** A name is only a claim, so it never appears without its key. */
export function PersonName({ person: { name, pubkey } }: { person: Person }) {
  return (
    <span className="person-name">
      {name !== null && <AgentText text={name} />} {pubkey !== '' && <Npub pubkey={pubkey} />}
    </span>
  )
}
