export const RISK_LABELS = {
  'unverified-sender': 'Unknown sender',
  'hidden-text': 'Disguised text',
  'large-deletion': 'Large deletion',
  'undoes-change': 'Undoes a change',
  'wider-access': 'Wider access',
  'ignored-fields': 'Ignored fields',
  'other-agent': 'Another agent',
  'lookalike-name': 'Lookalike name',
  'replaces-agent': 'Replaces an agent',
  'readable-prompt': 'Others can read it',
  'relay-vouched': 'Not added by you',
} as const

export type RiskKind = keyof typeof RISK_LABELS

/** `explanation` is a plain sentence or two. */
export type Risk = { kind: RiskKind; explanation: string }
