export type Person = { pubkey: string; name: string | null }

/** `relay`: only a relay that enforces NIP-AD says that this is the owner's agent. `revoked`: it was, and is no more. */
export type Trust = 'attested' | 'relay' | 'unverified' | 'revoked'
export type Sender = Person & { trust: Trust; muted: boolean }

/** Drafts from any other sender are set aside. */
export const isVerified = (trust: Trust): boolean => trust === 'attested' || trust === 'relay'
