import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { ROOT } from '../../scripts/project.js'

const TARGETS = [
  'electron/main/main',
  'electron/engine/contract',
  'electron/engine/views/queue',
  'shared/api/calls',
  'relay/index',
  'agent/index',
]

const REFUSED = {
  'shared/node/a.ts': "import '../../electron/main/main'",
  'shared/protocol/drafts/a.ts': "export * from '../../../relay'",
  'shared/protocol/drafts/b.ts': "import type {} from '../../api/calls'",
  'shared/protocol/a.ts': "import 'node:fs/promises'",
  'shared/protocol/commands/a.ts': "import 'node:crypto'",
  'renderer/inbox/a.tsx': "import type {} from '../../electron/engine/contract'",
  'renderer/a.tsx': "import 'node:path'",
  'renderer/b.tsx': "void import('electron')",
  'electron/main/a.ts': "require('keytar')",
  'electron/main/b.ts': "import '../engine/views/queue'",
  'electron/main/c.ts': "import '../../agent'",
  'electron/engine/model/a.ts': "import '../views/queue'",
  'electron/engine/a.ts': "import 'electron'",
  'agent/a.ts': "import '../relay/index'",
}

const ALLOWED = {
  'renderer/inbox/b.tsx': "import '../../shared/api/calls'",
  'electron/main/d.ts': "import '../../relay'; import type {} from '../engine/contract'",
  'electron/main/identity/keychain.ts': "void import('keytar')",
  'cli/a.ts': "import '../agent'",
}

function violationsIn(files) {
  const cwd = mkdtempSync(join(tmpdir(), 'countersign-lint-'))
  onTestFinished(() => rmSync(cwd, { recursive: true }))
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'), 'junction')
  for (const [file, code] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, file)), { recursive: true })
    writeFileSync(join(cwd, file), code)
  }
  const tool = join(ROOT, 'node_modules/dependency-cruiser/bin/dependency-cruise.mjs')
  const args = [tool, '--config', join(ROOT, '.dependency-cruiser.js'), '--output-type', 'json', ...Object.keys(files)]
  return JSON.parse(spawnSync(process.env.COUNTERSIGN_TEST_NODE ?? 'node', args, { cwd }).stdout).summary.violations
}

test('lint refuses each import that crosses a line, and no other', () => {
  const targets = Object.fromEntries(TARGETS.map((file) => [`${file}.ts`, 'export {}']))
  const violations = violationsIn({ ...targets, ...REFUSED, ...ALLOWED }).filter(({ type }) => type === 'dependency')
  expect([...new Set(violations.map(({ from }) => from))].sort()).toEqual(Object.keys(REFUSED).sort())
})

test('lint refuses a circle between folders, even one of types with no circle between files', () => {
  const violations = violationsIn({
    'renderer/inbox/a.ts': "import '../review/a'",
    'renderer/inbox/b.ts': 'export {}',
    'renderer/review/a.ts': "import type {} from '../inbox/b'",
  })
  expect(violations.map(({ rule }) => rule.name)).toContain('no-circles-between-folders')
})
