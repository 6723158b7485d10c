import { expect, test } from 'vitest'
import { autostartEntry } from '../../electron/main/desktop/desktop-entry'
import { arrivalText } from '../../electron/main/desktop/notification-text'

test('a notification gives the count and a few names, each on one line and of a bounded length', () => {
  const names = ['Ada\n\u202eand', 'Bo', 'Bo', '\u200b', '🌱'.repeat(50)]
  expect(arrivalText({ count: 1200, newestId: '', names })).toEqual({
    title: '1,200 new drafts to review',
    body: `The latest are about Ada and, Bo, ${'🌱'.repeat(40)}…`,
  })
})

test('a path stays one argument in the autostart entry, whatever it holds', () => {
  const exec = autostartEntry(['/opt/my app', '--dir=100% "$a"\\\nb'])
    .split('\n')
    .find((line) => line.startsWith('Exec='))
  expect(exec).toBe(String.raw`Exec="/opt/my app" "--dir=100%% \\"\\$a\\"\\\\\nb"`)
})
