const COLOURS = ['#4f52d9', '#0f8574', '#b4560c', '#b02e6c', '#3b6fb0', '#6d4bc4', '#4d7c1f', '#a63a32']
const GREY = '#63636f'

type Props = { name: string | null; pubkey: string; size?: 'normal' | 'small'; isInactive?: boolean }

/** The colour comes from the key, so an agent cannot take another's by taking its name. */
export function Avatar({ name, pubkey, size, isInactive }: Props) {
  const background = isInactive ? GREY : COLOURS[(parseInt(pubkey.slice(-4), 16) || 0) % COLOURS.length]
  const initial = name?.match(/[\p{L}\p{N}]/u)?.[0].toUpperCase() ?? '?'
  return <span className="avatar" style={{ background }} data-size={size} data-initial={initial} aria-hidden />
}
