// Runs the examples of a page under docs/ as they are written there.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../../scripts/project.js'
import { COMMAND, HOST_NODE, launch, newFolder } from '../cli/command'

export function examplesIn(page, language) {
  const blocks = readFileSync(join(ROOT, 'docs', page), 'utf8').matchAll(/^```(\w+)\n(.*?)^```/gms)
  return [...blocks].filter(([, name]) => name === language).map(([, , code]) => code)
}

/** `extraFlags` go after each `countersign` command's own, and so override them. */
export function runShell(code, env, extraFlags = '') {
  const tools = `countersign() { "$NODE" "$COMMAND" "$@" ${extraFlags}; }; node() { "$NODE" "$@"; }`
  return launch('sh', ['-ec', `${tools}\n${code}`], { env: { ...env, NODE: HOST_NODE, COMMAND }, cwd: newFolder() })
}

/** In a project that has the package installed. */
export function runScript(code, env) {
  const cwd = newFolder()
  mkdirSync(join(cwd, 'node_modules'))
  symlinkSync(ROOT, join(cwd, 'node_modules/countersign'))
  writeFileSync(join(cwd, 'agent.mjs'), code)
  return launch(HOST_NODE, ['agent.mjs'], { env, cwd })
}
