import { builtinModules } from 'node:module'
import js from '@eslint/js'
import reactHooks from 'eslint-plugin-react-hooks'
import { defineConfig, globalIgnores } from 'eslint/config'
import globals from 'globals'
import typescript from 'typescript-eslint'
import { boundaries } from './scripts/lint-boundaries.js'

const KEYCHAIN_MODULE = 'electron/main/identity/keychain.ts'
const NODE = ['node:*', ...builtinModules]
const WINDOW = ['react', 'react-dom', 'react-aria-components', 'zustand']
const DISK = ['node:fs', 'fs', 'node:sqlite']

/** `folders` lists the other top-level folders that these files may import; `banned` lists packages that they may not. */
const layer = (files, folders, banned) => ({
  files: [files],
  rules: { 'countersign/boundaries': ['error', { folders, banned }] },
})

export default defineConfig(
  globalIgnores(['dist', 'release', 'test-results']),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    plugins: { countersign: { rules: { boundaries } } },
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-explicit-any': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  { files: ['**/*.{ts,tsx}'], rules: { 'no-sequences': ['error', { allowInParentheses: false }] } },
  // Functions that these files pass to the window run there.
  { files: ['test/**', 'scripts/bench/**'], languageOptions: { globals: globals.browser } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['renderer/**/*.{ts,tsx}'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },

  layer('shared/**', [], ['electron', 'keytar', ...WINDOW, ...DISK]),
  layer('shared/node/**', [], ['electron', 'keytar', ...WINDOW]),
  layer('shared/protocol/commands/**', [], ['electron', 'keytar', ...WINDOW, ...NODE]),
  layer('renderer/**', ['shared', 'resources'], ['electron', 'keytar', 'ws', ...NODE]),
  layer('electron/**', ['shared', 'relay'], ['keytar', ...WINDOW]),
  layer(KEYCHAIN_MODULE, ['shared'], WINDOW),
  layer('relay/**', ['shared'], ['electron', 'keytar', ...WINDOW]),
  layer('agent/**', ['shared'], ['electron', 'keytar', ...WINDOW]),
  layer('cli/**', ['shared', 'agent', 'relay'], ['electron', 'keytar', ...WINDOW]),
  layer('scripts/**', ['shared', 'agent', 'relay', 'cli', 'electron', 'test'], ['keytar']),
)
