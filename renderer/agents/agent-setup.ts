import type { Attested } from '../../shared/api/inbox'

/** For a POSIX shell, in which nothing between single quotes is special but the quote itself. */
export const shellQuoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`

export const KEY_COMMAND = 'eval "$(countersign keygen --env)"'

export const environmentLines = ({ authTag }: Attested, relayUrl: string): string =>
  [`export BUZZ_RELAY_URL=${shellQuoted(relayUrl)}`, `export BUZZ_AUTH_TAG=${shellQuoted(authTag)}`].join('\n')

export const firstCommand = (name: string, channelId: string): string =>
  [
    'countersign agents draft-create',
    `--channel ${channelId}`,
    `--display-name ${shellQuoted(name)}`,
    `--system-prompt ${shellQuoted('You are a careful assistant.')}`,
  ].join(' \\\n  ')
