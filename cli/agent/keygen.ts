import { nsecEncode } from 'nostr-tools/nip19'
import { npubOf } from '../../shared/protocol/events/keys'
import { generateIdentity } from '../../shared/protocol/events/signatures'
import { printJson, printText } from '../common/output'

export function runKeygen({ env }: { env?: boolean }): number {
  const { secretKey, pubkey } = generateIdentity()
  const [nsec, npub] = [nsecEncode(secretKey), npubOf(pubkey)]
  if (!env) printJson({ nsec, npub, pubkey })
  else {
    printText(`export BUZZ_PRIVATE_KEY=${nsec}`)
    console.error(`The owner enters this public key under "Add agent": ${npub}`)
  }
  return 0
}
