import fc from 'fast-check'
import { expect, test } from 'vitest'
import { TopicBoard } from '../../electron/main/ipc/topics'
import { patchQueue } from '../../shared/api/patches'

const id = fc.constantFrom(...'abcdef')
const row = fc.record({
  id,
  sentAt: fc.nat(3),
  writtenAtMs: fc.nat(1),
  sender: fc.record({ muted: fc.boolean(), trust: fc.constantFrom('attested', 'unverified') }),
})
const patch = fc.record({
  isWhole: fc.boolean(),
  put: fc.uniqueArray(row, { selector: (each) => each.id }),
  drop: fc.array(id),
  counts: fc.record({ pending: fc.nat(9) }),
})

test('a window that opens at any moment ends with the same queue as the main process', () => {
  const property = fc.property(fc.array(patch), fc.array(patch), (before, after) => {
    const board = new TopicBoard()
    for (const each of before) board.patchQueue(each)
    const sent = board.soFar()
    board.listen((message) => sent.push(message))
    for (const each of after) board.patchQueue(each)
    expect(sent.reduce((queue, { body }) => patchQueue(queue, body), undefined)).toEqual(board.get('queue'))
  })
  fc.assert(property, { seed: 3 })
})
