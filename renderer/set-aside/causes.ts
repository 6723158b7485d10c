import type { RejectedEvent } from '../../shared/api/inbox'

type Cause = { title: string; advice: string }

const BY_STEP: Record<NonNullable<RejectedEvent['step']>, Cause> = {
  signature: {
    title: 'Forged or damaged',
    advice: 'Nothing proves who sent this. If it keeps happening, the relay may be altering what it stores.',
  },
  address: {
    title: 'Wrongly addressed',
    advice: 'If this is your agent, update the program that it sends drafts with, and have it send again.',
  },
  encryption: {
    title: 'Could not be decrypted',
    advice: 'It was not encrypted for your key. If this is your agent, give it a new invite, and have it send again.',
  },
  content: {
    title: 'Could not be read',
    advice:
      'A part is missing, too long or of a kind that this release does not know. Have the agent send a new draft.',
  },
  'reused-id': {
    title: 'Reuses an answered request',
    advice: 'Your earlier answer does not cover it. Have the agent send it again as a new request.',
  },
}

const UNRECORDED: Cause = {
  title: 'Could not be read',
  advice: 'If this is your agent, fix the cause and have it send a new draft.',
}

export const causeOf = ({ step }: RejectedEvent): Cause => (step ? BY_STEP[step] : UNRECORDED)

const KIND_NAMES: Record<number, string> = {
  0: 'Profile',
  5: 'Withdrawal',
  30078: 'Status report or note',
  44300: 'Draft',
  44301: 'Decision',
}

export const kindName = ({ kind }: RejectedEvent): string => (kind !== null && KIND_NAMES[kind]) || 'Message'
