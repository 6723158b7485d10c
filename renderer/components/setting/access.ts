/** What each value of `respondTo` means to an owner. */
export const ACCESS_MEANINGS: Record<string, string> = {
  'owner-only': 'Only you',
  anyone: 'Anyone who can reach it',
  allowlist: 'You and the people on its allowlist',
}
