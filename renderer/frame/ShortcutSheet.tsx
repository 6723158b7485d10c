import { useState } from 'react'
import { groupBy } from '../../shared/protocol/base/collections'
import { Button } from '../components/Button'
import { Dialog } from '../components/Dialog'
import { Key } from '../components/Key'
import { activeShortcuts, hintFor, isOverridden } from '../shortcuts/shortcuts'
import './shortcuts.css'

/** These come first, and any other section after them. */
const FIRST = ['Decide', 'Review', 'Diff', 'Move', 'Select', 'Find']
const rankOf = (title: string): number => (FIRST.includes(title) ? FIRST.indexOf(title) : FIRST.length)

function sectionsNow() {
  const lines = activeShortcuts().flatMap(({ title, shortcuts }) =>
    shortcuts.flatMap((shortcut) =>
      shortcut.key && !isOverridden(shortcut) ? [{ ...shortcut, key: shortcut.key, title }] : [],
    ),
  )
  return [...groupBy(lines, (line) => line.title)].sort(([a], [b]) => rankOf(a) - rankOf(b))
}

export function ShortcutSheet({ onClose }: { onClose: () => void }) {
  const [sections] = useState(sectionsNow)
  return (
    <Dialog title="Keyboard shortcuts" isWide onClose={onClose} actions={<Button onClick={onClose}>Close</Button>}>
      <div className="shortcut-sheet">
        {sections.map(([title, lines]) => (
          <section key={title}>
            <h3>{title}</h3>
            <dl>
              {lines.map(({ key, label }, index) => (
                <div key={index}>
                  <dt>{label}</dt>
                  <dd>
                    <Key keys={hintFor(key)} />
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
      <p className="muted small">Single keys are off while you type in a field. Esc leaves the field.</p>
    </Dialog>
  )
}
