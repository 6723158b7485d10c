import { fileURLToPath } from 'node:url'
import typescript from 'typescript'
import { expect, test } from 'vitest'

test("a handler's argument types are inferred from its declaration", () => {
  const settings = { strict: true, skipLibCheck: true, target: 'es2024', module: 'preserve', types: [] }
  const { options } = typescript.convertCompilerOptionsFromJson(settings, '.')
  const program = typescript.createProgram([fileURLToPath(new URL('inferred-types.ts', import.meta.url))], options)
  const problems = typescript.getPreEmitDiagnostics(program)
  expect(problems.map(({ messageText }) => typescript.flattenDiagnosticMessageText(messageText, '\n'))).toEqual([])
})
