import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { nsecEncode } from 'nostr-tools/nip19'
import { expect, onTestFinished, test } from 'vitest'
import { log, LOG_LIMIT_BYTES, logError, logTo, recentLogLines } from '../../electron/main/files/log'
import { Preferences } from '../../electron/main/session/preferences'
import { readTextFile } from '../../electron/main/files/text-file'
import { encodeInvite } from '../../shared/protocol/control/invite'
import { newAgent, newOwner } from '../support/people.js'

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-files-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  return folder
}

function load(folder) {
  const preferences = new Preferences(folder)
  const notices = []
  return { preferences, notices, loaded: preferences.load((text) => notices.push(text)) }
}

test('settings come back after being saved again by an editor on Windows', () => {
  const folder = newFolder()
  const path = join(folder, 'settings.json')
  load(folder).preferences.change({ notifications: false })
  writeFileSync(path, `\ufeff${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}`)
  expect(load(folder).preferences.values.notifications).toBe(false)
})

test('a change that cannot be saved does not count, and leaves no litter', () => {
  const folder = newFolder()
  const { preferences } = load(folder)
  mkdirSync(join(folder, 'settings.json'))
  expect(preferences.change({ notifications: false }).error).toContain('could not be saved')
  expect(preferences.values.notifications).toBe(true)
  expect(readdirSync(folder)).toEqual(['settings.json'])
})

test('newer settings are never overwritten, and damaged ones are kept aside', () => {
  const folder = newFolder()
  const path = join(folder, 'settings.json')
  writeFileSync(path, '{"version":2}')
  const newer = load(folder)
  expect(newer.loaded.error).toContain('newer Countersign')
  expect(newer.preferences.change({ notifications: false }).ok).toBe(false)
  expect(readFileSync(path, 'utf8')).toBe('{"version":2}')

  writeFileSync(path, '{"version":1,"relays":7}')
  const { notices } = load(folder)
  const [aside] = readdirSync(folder)
  expect(notices).toEqual([expect.stringContaining(aside)])
  expect(readFileSync(join(folder, aside), 'utf8')).toBe('{"version":1,"relays":7}')
})

test('logs rotate, and keep to two files of a bounded size', () => {
  const folder = newFolder()
  logTo(join(folder, 'console.log'))
  for (let line = 0; line < 1500; line++) log(`${line} ${'word '.repeat(400)}`)
  expect(readdirSync(folder)).toEqual(['console.log', 'console.log.1'])
  for (const name of readdirSync(folder)) expect(statSync(join(folder, name)).size).toBeLessThanOrEqual(LOG_LIMIT_BYTES)
  expect(recentLogLines(1)[0]).toContain(' 1499 ')
})

test('a key, a line break or the text of an error does not reach the log', () => {
  logTo(join(newFolder(), 'console.log'))
  const { secretKey } = newOwner()
  log(`${nsecEncode(secretKey)}\n${Buffer.from(secretKey).toString('hex')}`)
  logError('Parsing failed', new SyntaxError('You are Ada.\n    at prompt.js:1:1'))
  expect(recentLogLines(9).map((line) => line.slice(25))).toEqual([
    '[removed] [removed]',
    expect.stringMatching(/^Parsing failed: SyntaxError {2}at test\.js:\d+/),
  ])
})

test('an invite does not reach the log', () => {
  logTo(join(newFolder(), 'console.log'))
  const { secretKey, authTag } = newAgent(newOwner())
  log(`Could not use ${encodeInvite({ relay: 'wss://relay.example', secretKey, authTag, name: 'Ada' })}.`)
  expect(recentLogLines(1)[0].slice(25)).toBe('Could not use [removed].')
})

test('a text file is read as written, and anything else is refused with the cause', async () => {
  const path = join(newFolder(), 'prompt.md')
  const read = (content) => (writeFileSync(path, content), readTextFile(path, 100))
  expect((await read('\ufeffGuard the café.\r\n')).value).toEqual({ name: 'prompt.md', text: 'Guard the café.\r\n' })
  for (const encoding of ['latin1', 'utf16le'])
    expect((await read(Buffer.from(encoding === 'latin1' ? 'café' : 'cafe', encoding))).error).toContain('not UTF-8')
  expect((await read('x'.repeat(101))).error).toContain('101 bytes, and the limit is 100')
  expect((await readTextFile(newFolder(), 100)).error).toContain('not an ordinary file')
  expect((await readTextFile(`${path}.gone`, 100)).error).toContain('could not be read')
})
