import { expect, test } from 'vitest'
import { parseManifest, serialiseManifest } from '../../shared/protocol/commands'

const parse = (commands, extra) => parseManifest(JSON.stringify({ v: 1, commands, ...extra }))
const withArgs = (...args) => parse([{ name: 'go', args }])
const many = (count, make) => Array.from({ length: count }, (_, index) => make(`n${index}`))
const choice = (choices) => withArgs({ name: 'a', type: 'choice', choices })

test('only version 1 is read', () => {
  expect(parseManifest('{"v":1}')).toEqual({ ok: true, manifest: { v: 1, commands: [] }, hidden: [] })
  for (const v of [0, 2, '1', null, undefined]) expect(parse([], { v }).error).toMatch('version 1')
})

test('absent fields get their defaults, and unknown fields are ignored', () => {
  const { manifest } = parse([{ name: 'go', icon: null, args: [{ name: 'to', type: 'int', min: [] }] }], { x: 1 })
  const args = [{ name: 'to', type: 'int', description: '', required: false }]
  expect(manifest).toEqual({ v: 1, commands: [{ name: 'go', description: '', args }] })
})

test('null, wrong JSON types and a byte-order mark make a manifest invalid', () => {
  const results = [
    ...['', '[1]', 'null', '\ufeff{"v":1}'].map(parseManifest),
    ...[null, {}, [[]], [{ name: 'go', args: null }], [{ name: 'go', description: null }]].map((list) => parse(list)),
    withArgs({ name: 'a', type: 'int', required: 'true' }),
    withArgs({ name: 'a', type: { int: null } }),
  ]
  expect(results.filter(({ ok }) => ok)).toEqual([])
})

test('names are unique lower-case slugs of at most 32 characters', () => {
  for (const name of ['', 'Go', 'a b', 'é', 'go\n', 'a'.repeat(33), 7]) {
    expect(parse([{ name }]).error).toMatch('needs a name')
    expect(withArgs({ name, type: 'int' }).error).toMatch('needs a name')
  }
  expect(parse([{ name: 'a'.repeat(32) }, { name: '__proto__' }, { name: 'constructor' }]).ok).toBe(true)
  expect(parse([{ name: 'go' }, { name: 'go' }]).error).toMatch('repeats the name "go"')
  expect(withArgs({ name: 'a', type: 'int' }, { name: 'a', type: 'bool' }).error).toMatch('repeats the name "a"')
})

test('every limit holds at its edge and fails one past it', () => {
  const edges = [
    [64, (size) => parse(many(size, (name) => ({ name })))],
    [8, (size) => withArgs(...many(size, (name) => ({ name, type: 'int' })))],
    [200, (size) => parse([{ name: 'go', description: '€'.repeat(60) + 'x'.repeat(size - 180) }])],
    [200, (size) => withArgs({ name: 'a', type: 'int', description: 'é'.repeat(50) + 'x'.repeat(size - 100) })],
    [32, (size) => choice(many(size, String))],
    [32, (size) => choice(['🌱'.repeat(7) + 'x'.repeat(size - 28)])],
    [32_768, (size) => parseManifest('{"v":1,"x":"é"}'.padEnd(size - 1))],
  ]
  for (const [limit, sized] of edges) expect([sized(limit).ok, sized(limit + 1).ok]).toEqual([true, false])
})

test('a choice needs choices, and no other type may carry any', () => {
  for (const choices of [undefined, [], [''], [1]]) expect(choice(choices).ok).toBe(false)
  expect(withArgs({ name: 'a', type: 'int', choices: ['1'] }).ok).toBe(false)
  expect(withArgs({ name: 'a', type: 'int', choices: [] }).ok).toBe(true)
})

test('a required argument cannot follow an optional one', () => {
  const { error } = withArgs({ name: 'a', type: 'int' }, { name: 'b', type: 'int', required: true })
  expect(error).toBe('required argument "b" of /go comes after an optional one')
})

test('a command with an unknown argument type is hidden, and the rest stay usable', () => {
  const { manifest, hidden } = parse([{ name: 'when', args: [{ name: 'day', type: 'date' }] }, { name: 'go' }])
  expect([manifest.commands.map(({ name }) => name), hidden]).toEqual([['go'], ['when']])
})

test('a published manifest is compact and writes out its defaults', () => {
  const { content } = serialiseManifest({ commands: [{ name: 'go', args: [{ name: 'a', type: 'int', choices: [] }] }] })
  expect(content).toBe(
    '{"v":1,"commands":[{"name":"go","description":"","args":[{"name":"a","type":"int","description":"","required":false}]}]}',
  )
})

test('an invalid manifest is never produced', () => {
  const errorOf = (commands) => serialiseManifest({ commands }).error
  expect(errorOf([{ name: 'Go' }])).toMatch('needs a name')
  expect(errorOf([{ name: 'go', args: [{ name: 'a', type: 'date' }] }])).toMatch('argument type')
  expect(errorOf([{ name: 'go', description: '\ud83c' }])).toMatch('surrogate')
  const fitsUntilDefaultsAreAdded = many(64, (name) => ({ name, args: many(8, (name) => ({ name, type: 'string' })) }))
  expect(parse(fitsUntilDefaultsAreAdded).ok).toBe(true)
  expect(errorOf(fitsUntilDefaultsAreAdded)).toMatch('the limit is 32,768')
})
