const IS_MAC = navigator.platform.startsWith('Mac')

const NAMES: Record<string, string> = {
  Mod: IS_MAC ? '⌘' : 'Ctrl',
  Escape: 'Esc',
  ' ': 'Space',
  ArrowUp: '↑',
  ArrowDown: '↓',
}

const partsOf = (keys: string): string[] => keys.split(/\+(?=.)/)

/** What is printed on the keys, from a hint such as "A", "Shift+R" or "Mod+K". */
const printed = (keys: string): string =>
  partsOf(keys)
    .map((key) => NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key))
    .join(' ')

/** The same hint as a value for `aria-keyshortcuts`. */
export const spokenKeys = (keys: string): string => keys.replace('Mod+', IS_MAC ? 'Meta+' : 'Control+')

/** A hint drawn as a key. Inside a control it is `isDecorative`, so that the control's name stays exact. */
export function Key({ keys, isDecorative }: { keys: string; isDecorative?: boolean }) {
  return (
    <kbd className="key" aria-hidden={isDecorative}>
      {printed(keys)}
    </kbd>
  )
}

/** What a few keys do, in a line: `{ Enter: 'send', 'ArrowUp+ArrowDown': 'move' }`. */
export function KeyLegend({ meanings }: { meanings: Record<string, string> }) {
  return Object.entries(meanings).map(([keys, meaning]) => (
    <span key={keys} className="key-meaning">
      <Key keys={keys} /> {meaning}
    </span>
  ))
}
