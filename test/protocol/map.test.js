import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from '../../scripts/project.js'

const read = (path) => readFileSync(join(ROOT, path), 'utf8')

test('every test that docs/protocol.md names exists', () => {
  const rows = [...read('docs/protocol.md').matchAll(/\| (test\/\S+) +\| (.+?) +\|$/gm)]
  const exists = ([, file, name]) => ["'", '"'].some((quote) => read(file).includes(quote + name + quote))
  expect(rows.length).toBeGreaterThan(50)
  expect(rows.filter((row) => !exists(row)).map(([text]) => text)).toEqual([])
})
