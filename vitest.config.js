import { defineConfig } from 'vitest/config'

// Otherwise each test file prints that Node's SQLite is experimental.
const execArgv = ['--disable-warning=ExperimentalWarning']

const unit = {
  execArgv,
  name: 'unit',
  include: ['test/**/*.test.js'],
  exclude: ['test/e2e/**'],
  testTimeout: 60_000,
  hookTimeout: 60_000,
}

const e2e = {
  execArgv,
  name: 'e2e',
  include: ['test/e2e/**/*.test.js'],
  testTimeout: 180_000,
  hookTimeout: 180_000,
  expect: { poll: { timeout: 30_000 } },
  // Windows share one screen, one keyboard focus and one notification log.
  fileParallelism: false,
  sequence: { groupOrder: 1 },
}

export default defineConfig({ test: { projects: [{ test: unit }, { test: e2e }] } })
