import { runInNewContext } from 'node:vm'
import { build } from 'esbuild'
import fc from 'fast-check'
import { npubEncode } from 'nostr-tools/nip19'
import { expect, test } from 'vitest'
import * as commands from '../../shared/protocol/commands'

const { buildInvocation, parseErrorText, parseInvocation, parseManifest, serialiseManifest } = commands
const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 10304, numRuns: 400 })

const awkward = fc.constantFrom(...' \t\n\r\v"\\/:,\u0085\u00a0\ufeff\u3000aZ0-.e🌱')
const text = (limits) =>
  fc.string({ unit: fc.oneof(awkward, fc.string({ unit: 'binary', minLength: 1, maxLength: 1 })), ...limits })
const valuesOf = {
  string: text({ maxLength: 30 }),
  int: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
  number: fc.double({ noNaN: true, noDefaultInfinity: true }),
  bool: fc.boolean(),
  user: fc.uint8Array({ minLength: 32, maxLength: 32 }).map((key) => npubEncode(Buffer.from(key).toString('hex'))),
  choice: text({ minLength: 1, maxLength: 8 }),
}
const typed = fc
  .constantFrom(...commands.ARGUMENT_TYPES)
  .chain((type) => valuesOf[type].map((value) => ({ type, value })))
const calls = fc.tuple(fc.array(typed, { maxLength: 8 }), fc.nat(8), fc.nat(8)).map(([slots, required, extra]) => {
  const args = slots.map(({ type, value }, index) => ({
    name: `a${index}`,
    type,
    required: index < required,
    choices: type === 'choice' ? ['other', value] : undefined,
  }))
  const { manifest, content } = serialiseManifest({ commands: [{ name: 'go', args }] })
  return { manifest, content, values: slots.slice(0, required + extra).map(({ value }) => value) }
})

test('formatting then parsing returns the same values', () => {
  holds(calls, ({ manifest, values }) => {
    const canonical = commands.formatInvocation(manifest.commands[0], values)
    expect([...parseInvocation(manifest, canonical).args.values()]).toEqual(values)
    expect(buildInvocation(manifest.commands[0], values).value).toBe(canonical)
  })
})

test('serialising then parsing returns the same manifest', () => {
  holds(calls, ({ manifest, content }) => void expect(parseManifest(content).manifest).toEqual(manifest))
})

test('no message throws, and every error parses back', () => {
  holds(calls, text({ maxLength: 40 }), ({ manifest }, rest) => {
    const { kind, text: reply, ...error } = parseInvocation(manifest, `/go ${rest}`)
    if (kind === 'error') expect(parseErrorText(reply)).toMatchObject(error)
    expect(parseErrorText(rest)).toBeNull()
  })
})

test('no manifest throws, whatever stands in its fields', () => {
  const any = fc.jsonValue({ maxDepth: 2 })
  const or = (value) => fc.oneof(fc.constant(value), fc.constant(value), any)
  const argument = fc.record({ name: or('a'), type: or('choice'), required: or(true), choices: or(['x']) })
  const command = fc.record({ name: or('go'), description: or(''), args: fc.oneof(fc.tuple(argument), any) })
  holds(fc.oneof(fc.tuple(command), any), (list) => {
    const parsed = parseManifest(JSON.stringify({ v: 1, commands: list }))
    expect(parsed.ok ? parsed.manifest.v : typeof parsed.error).toBe(parsed.ok ? 1 : 'string')
  })
  expect(parseManifest('['.repeat(16_000) + ']'.repeat(16_000)).ok).toBe(false)
})

// At a million characters, a quadratic step would take hours and so fail by the test's timeout.
test('time is linear in the length of any repeated pattern', () => {
  const manifestOf = (type) => serialiseManifest({ commands: [{ name: 'go', args: [{ name: 'a', type }] }] }).manifest
  const [greedy, numeric] = ['string', 'number'].map(manifestOf)
  const check = (unit) => {
    const run = unit.repeat(1_000_000 / unit.length)
    for (const manifest of [greedy, numeric])
      expect(parseInvocation(manifest, `/go x${run}${'x'.repeat(1025)}`).kind).not.toBe('ok')
    expect(parseErrorText(`a: required\nusage: /go${run}!`)).toBeNull()
    expect(parseManifest(run).ok).toBe(false)
  }
  for (const unit of [' ', '\u3000', '"', ' "', '\\', '1', ' <a:int>', '\nusage: ']) check(unit)
  fc.assert(fc.property(text({ minLength: 1, maxLength: 4 }), check), { seed: 10304, numRuns: 8 })
})

test('the library runs in a browser, with nothing of Node', async () => {
  const options = { bundle: true, platform: 'browser', globalName: 'library', write: false }
  const { outputFiles } = await build({ entryPoints: ['shared/protocol/commands/index.ts'], ...options })
  const use = `library.parseInvocation(library.parseManifest('{"v":1,"commands":[{"name":"go"}]}').manifest, '/go').kind`
  expect(runInNewContext(`${outputFiles[0].text};${use}`, { TextEncoder, TextDecoder })).toBe('ok')
})
