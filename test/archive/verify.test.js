import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ARCHIVE_KIND, LINE_LIMIT_BYTES, PART_SIZE, sealEvent, unsealEvent } from '../../shared/protocol/archive/format'
import { checkBlock } from '../../shared/node/archive/lines'
import { verifyArchive } from '../../shared/node/archive/verify'
import { archiveText } from '../../shared/protocol/archive/write'
import { sealNote } from '../../shared/protocol/control/notes'
import { signEvent } from '../../shared/protocol/events/signatures'
import { newAgent, newOwner } from '../support/people'

const owner = newOwner()
const agent = newAgent(owner)
const events = Array.from({ length: PART_SIZE + 2 }, (_, i) => agent.create(`Agent ${i}`)).flatMap((draft) => [
  draft,
  agent.answer(draft, 'accepted'),
])
const linesOf = (some, signer = owner) => [...archiveText(some, signer)].join('').trimEnd().split('\n')
/** Records stand on lines 1, 258 and 515, and the closing record on line 520. */
const long = linesOf(events)
const short = linesOf(events.slice(0, 8))
const stranger = JSON.stringify(agent.create('Stranger'))
const idOf = (line) => JSON.parse(line).id
const edited = (line, change) => JSON.stringify({ ...JSON.parse(line), ...change })

async function verify(content, chunkSize = 50_000) {
  const bytes = Buffer.from(Array.isArray(content) ? `${content.join('\n')}\n` : content)
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += chunkSize) yield bytes.subarray(at, at + chunkSize)
  }
  const faults = []
  const runner = { capacity: 2, run: async (block) => checkBlock(block) }
  const summary = await verifyArchive(chunks(), runner, {
    onFault: ({ line, cause }) => faults.push(`${line}: ${cause}`),
  })
  expect(summary.faults).toBe(faults.length)
  return { ...summary, faults }
}

test('an untouched archive is intact, and names its owner and what it holds', async () => {
  const summary = await verify(long)
  expect(summary).toMatchObject({ faults: [], owner: owner.pubkey, events: 516, fingerprint: idOf(long.at(-1)) })
  expect([...summary.byKind]).toEqual([
    [44300, 258],
    [44301, 258],
  ])
  expect(await verify(linesOf([]))).toMatchObject({ faults: [], owner: owner.pubkey, events: 0 })
})

test('CRLF, a byte-order mark, blank lines and how the file is read make no difference', async () => {
  const expected = await verify(short)
  const spaces = fc.constantFrom('\n', '\r\n', '\n\n', '\r\n \t\r\n')
  const check = async (mark, between, end, size) =>
    void expect(await verify(mark + short.join(between) + end, size)).toEqual(expected)
  const property = fc.asyncProperty(
    fc.constantFrom('', '\ufeff', '\ufeff\r\n'),
    spaces,
    fc.option(spaces, { nil: '' }),
    fc.integer({ min: 1, max: 3000 }),
    check,
  )
  await fc.assert(property, { seed: 5, numRuns: 30 })
})

test.each(
  [
    ['an altered time', long.with(299, edited(long[299], { created_at: 7 })), [/^300: the event was altered/]],
    ['an altered id', short.with(3, edited(short[3], { id: 'a'.repeat(64) })), [/^4: the event was altered/]],
    [
      'a forged signature',
      short.with(3, edited(short[3], { sig: JSON.parse(stranger).sig })),
      [/^4: the signature is not valid/],
    ],
    ['an unsigned field', short.with(3, edited(short[3], { note: 'approved' })), [/^4: a field was added/]],
    ['a mangled line', short.with(3, short[3].slice(0, 99)), [/^4: the line is not JSON/]],
    ['a removed line', long.toSpliced(299, 1), [RegExp(`^300: event ${idOf(long[299])} was removed`)]],
    ['a removed last event', short.toSpliced(8, 1), [RegExp(`^9: event ${idOf(short[8])} was removed`)]],
    ['an added line', long.toSpliced(299, 0, stranger), [/^300: the line was added/]],
    ['a swapped line', short.with(3, stranger), [/^4: the line was added/, /^5: event \w+ was removed/]],
    ['a repeated line', short.toSpliced(5, 0, short[2]), [/^6: the line was added: it repeats line 3/]],
    ['a moved line', short.toSpliced(7, 1).toSpliced(1, 0, short[7]), [/^2: the line was moved/]],
    ['a line before the start', [stranger, ...short], [/^1: the line was added/]],
    ['a line after the end', [...short, stranger], [/^11: the line was added: it comes after the closing/]],
    ['a removed first record', short.slice(1), [/^1: the owner's record that lists lines 1 to 8 was removed/]],
    [
      'an altered record',
      long.with(257, edited(long[257], { content: '{}' })),
      [/^258: the event was altered/, /^259: .* lines 259 to 514/],
    ],
    ['a removed part', long.toSpliced(257, 257), [/^258: a whole part of the archive was removed/]],
    ['a missing end', long.slice(0, 300), [/^300: the archive is cut short/]],
    [
      'a cut in mid-line',
      short.join('\n').slice(0, -20),
      [/^10: the line is not JSON/, /^10: the archive is cut short/],
    ],
    [
      "another archive's end",
      short.with(9, linesOf(events.slice(0, 7)).at(-1)),
      [/^10: .* another archive/, /cut short/],
    ],
    [
      "a stranger's end",
      short.with(9, linesOf(events.slice(0, 8), agent).at(-1)),
      [/^10: .* not signed by the archive's owner/, /cut short/],
    ],
    ["another owner's draft", linesOf([newAgent(newOwner()).create('Ada')]), [/^2: .* another owner's history/]],
    [
      'three faults at once',
      short.with(7, '{').toSpliced(5, 0, stranger).toSpliced(2, 1),
      [/^3: .* removed/, /^5: .* added/, /^8: .* not JSON/],
    ],
    ['an empty file', '\n\n', [/^1: the file is empty/]],
    ['a plain dump of events', events.map((event) => JSON.stringify(event)), [/^1: this is not a Countersign archive/]],
    ['a long file of another kind', 'name,verdict\n'.repeat(50_000), [/^1: this is not a Countersign archive/]],
    [
      'an endless line',
      `${short[0]}\n${'x'.repeat(LINE_LIMIT_BYTES + 1)}`,
      [/^2: the line is over the limit of 8 MiB/],
    ],
    [
      'a newer format',
      [JSON.stringify(signEvent({ kind: ARCHIVE_KIND, tags: [['countersign-archive', '2']] }, owner)), '?'],
      [/^1: .* version 2/],
    ],
  ].map(([name, content, faults]) => ({ name, content, faults })),
)('$name is named by line and cause', async ({ content, faults }) => {
  expect((await verify(content)).faults).toEqual(faults.map((pattern) => expect.stringMatching(pattern)))
})

test("the owner's own changes and notes are intact, and another owner's note is not", async () => {
  const noteBy = (who) => sealNote({ fact: 'revoked', agent: agent.pubkey, order: 1 }, who)
  const own = [agent.ownChange({ agentName: 'Ada', model: 'small' }), noteBy(owner)]
  const sealed = sealEvent(noteBy(owner), owner)
  expect(await verify(linesOf([...own, sealed]))).toMatchObject({ faults: [], events: 3 })
  expect((await verify(linesOf([noteBy(newOwner())]))).faults).toEqual([expect.stringMatching(/^2: .* another owner/)])
})

test('a file of large JSON values is refused after its first line', async () => {
  const values = '[],'.repeat(1_000_000)
  for (const line of [`[${values}0]\n`, `{"tags":[${values}0]}\n`]) {
    let linesRead = 0
    async function* endless() {
      for (; ; linesRead++) yield Buffer.from(line)
    }
    const causes = []
    const runner = { capacity: 6, run: async (block) => checkBlock(block) }
    await verifyArchive(endless(), runner, { onFault: ({ cause }) => causes.push(cause) })
    expect([linesRead, causes]).toEqual([0, [expect.stringContaining('not a Countersign archive')]])
  }
  const { faults } = await verify(short.toSpliced(3, 0, `{"tags":[${values}0]}`))
  expect(faults).toEqual(['4: the line holds more values than any event'])
})

test('commas and brackets inside a text are not counted as values', async () => {
  const profile = signEvent({ kind: 0, content: JSON.stringify({ about: '\\",[{'.repeat(30_000) }) }, agent)
  expect((await verify(linesOf([profile]))).faults).toEqual([])
})

test('no rearrangement of lines passes as intact', async () => {
  const choices = [...short, stranger, ...linesOf(events.slice(0, 7)).filter((line) => !short.includes(line))]
  const splice = fc.tuple(fc.nat(short.length), fc.nat(3), fc.array(fc.constantFrom(...choices), { maxLength: 2 }))
  const check = async (splices) => {
    const lines = splices.reduce((all, [at, count, added]) => all.toSpliced(at, count, ...added), short)
    const { faults, fingerprint } = await verify(lines)
    expect(faults.length === 0 && fingerprint === idOf(short.at(-1))).toBe(lines.join() === short.join())
  }
  await fc.assert(fc.asyncProperty(fc.array(splice, { maxLength: 3 }), check), { seed: 6, numRuns: 150 })
})

test("a Buzz record of any size is sealed, and opens with the owner's key alone", () => {
  const record = signEvent({ kind: 30175, content: 'Guard the ledger. '.repeat(8000) }, owner)
  const sealed = sealEvent(record, owner)
  expect(JSON.stringify(sealed)).not.toContain('ledger')
  expect(unsealEvent(sealed, owner)).toEqual({ ok: true, value: record })
  expect(unsealEvent(sealed, agent).ok).toBe(false)
})
