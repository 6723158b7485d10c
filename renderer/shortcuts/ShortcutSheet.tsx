import { useState } from 'react'
import { groupBy } from '../../shared/protocol/base/collections'
import { Button } from '../components/Button'
import { Dialog } from '../components/Dialog'
import { activeShortcuts } from './shortcuts'
import './shortcuts.css'

const KEY_NAMES: Record<string, string> = { Escape: 'Esc', ' ': 'Space', ArrowUp: '↑', ArrowDown: '↓' }

const nameOf = (key: string): string =>
  KEY_NAMES[key] ?? (/^[A-Z]$/.test(key) ? `Shift ${key}` : key.replace(/^[a-z]$/, (letter) => letter.toUpperCase()))

/** These come first, and any other section after them. */
const FIRST = ['Decide', 'Review', 'Diff', 'Move', 'Select', 'Find']
const rankOf = (title: string): number => (FIRST.includes(title) ? FIRST.indexOf(title) : FIRST.length)

export function ShortcutSheet({ onClose }: { onClose: () => void }) {
  const [sections] = useState(() =>
    [...groupBy(activeShortcuts(), (group) => group.title)].sort(([a], [b]) => rankOf(a) - rankOf(b)),
  )
  return (
    <Dialog title="Keyboard shortcuts" isWide onClose={onClose} actions={<Button onClick={onClose}>Close</Button>}>
      <div className="shortcut-sheet">
        {sections.map(([title, groups]) => (
          <section key={title}>
            <h3>{title}</h3>
            <dl>
              {groups
                .flatMap((group) => group.shortcuts)
                .map(({ key, label }) => (
                  <div key={key}>
                    <dt>{label}</dt>
                    <dd>
                      <kbd>{nameOf(key)}</kbd>
                    </dd>
                  </div>
                ))}
            </dl>
          </section>
        ))}
      </div>
      <p className="muted small">Shortcuts are off while you type in a field. Esc leaves the field.</p>
    </Dialog>
  )
}
