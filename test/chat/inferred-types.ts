// Compiled by bot-types.test.js, and never run.
import { expectTypeOf } from 'vitest'
import { command } from '../../agent/bot/command'

command({
  name: 'all',
  args: [
    { name: 'size', type: 'choice', choices: ['s', 'l'], required: true },
    { name: 'count', type: 'int', required: true },
    { name: 'share', type: 'number', required: false },
    { name: 'rush', type: 'bool' },
    { name: 'who', type: 'user' },
    { name: 'note', type: 'string' },
  ],
  run(values) {
    expectTypeOf(values.size).toEqualTypeOf<'s' | 'l'>()
    expectTypeOf(values.count).toEqualTypeOf<bigint>()
    expectTypeOf(values.share).toEqualTypeOf<number | undefined>()
    expectTypeOf(values.rush).toEqualTypeOf<boolean | undefined>()
    expectTypeOf(values.who).toEqualTypeOf<`npub1${string}` | undefined>()
    expectTypeOf(values.note).toEqualTypeOf<string | undefined>()
    expectTypeOf(values).not.toHaveProperty('other')
  },
})

// @ts-expect-error A choice needs its choices.
command({ name: 'pick', args: [{ name: 'size', type: 'choice' }], run() {} })
