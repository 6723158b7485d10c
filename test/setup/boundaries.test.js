import { join } from 'node:path'
import { ESLint } from 'eslint'
import { expect, test } from 'vitest'
import { ROOT } from '../../scripts/project.js'

const eslint = new ESLint({ cwd: ROOT })

async function complaints(file, code) {
  const [{ messages }] = await eslint.lintText(code, { filePath: join(ROOT, file) })
  return messages.filter(({ ruleId }) => ruleId === 'countersign/boundaries').map(({ message }) => message)
}

test.each([
  ['shared/a.ts', "import '../electron/main'"],
  ['shared/protocol/drafts/a.ts', "export * from '../../../relay'"],
  ['shared/a.ts', "import 'node:fs/promises'"],
  ['shared/protocol/commands/a.ts', "import 'node:crypto'"],
  ['renderer/inbox/a.tsx', "import type {} from '../../electron/engine/contract'"],
  ['renderer/a.tsx', "import 'node:path'"],
  ['renderer/a.tsx', "void import('electron')"],
  ['electron/platform/a.ts', "require('keytar')"],
  ['electron/a.ts', "import '../agent'"],
  ['agent/a.ts', "import '../relay/index'"],
])('lint refuses, in %s, %s', async (file, code) => {
  expect(await complaints(file, code)).toHaveLength(1)
})

test.each([
  ['renderer/inbox/a.tsx', "import '../../shared/api/calls'"],
  ['electron/platform/a.ts', "import '../../relay'"],
  ['electron/main/identity/keychain.ts', "void import('keytar')"],
  ['cli/a.ts', "import '../agent'"],
])('lint allows, in %s, %s', async (file, code) => {
  expect(await complaints(file, code)).toEqual([])
})
