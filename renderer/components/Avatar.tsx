const COLOURS = ['#4f51d8', '#0e7f70', '#b0520b', '#b02f6b', '#3a6bb0', '#7a45c2', '#4d7a1c', '#a63a32']

/** The colour comes from the key, so an agent cannot take another's by taking its name. */
export function Avatar({ name, pubkey }: { name: string | null; pubkey: string }) {
  const background = COLOURS[(parseInt(pubkey.slice(-4), 16) || 0) % COLOURS.length]
  const initial = name?.match(/[\p{L}\p{N}]/u)?.[0].toUpperCase() ?? '?'
  return <span className="avatar" style={{ background }} data-initial={initial} aria-hidden />
}
