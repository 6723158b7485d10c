// @ts-check
import { dirname, relative, resolve, sep } from 'node:path'
import { ROOT } from './project.js'

/** @type {(path: string) => string | undefined} */
const topFolder = (path) => (relative(ROOT, path).includes(sep) ? relative(ROOT, path).split(sep)[0] : undefined)

/** @type {(source: string, name: string) => boolean} */
const isPackage = (source, name) =>
  name.endsWith('*') ? source.startsWith(name.slice(0, -1)) : source === name || source.startsWith(`${name}/`)

/**
 * ESLint's own no-restricted-imports sees neither `import()` and `require()`, nor where a relative path leads.
 * @type {import('eslint').Rule.RuleModule}
 */
export const boundaries = {
  meta: { type: 'problem', schema: [{ type: 'object' }] },
  create(context) {
    /** @type {{ folders: string[], banned: string[] }} */
    const { folders, banned } = context.options[0]
    const home = topFolder(context.filename)

    /** @param {import('eslint').Rule.Node} node */
    function check(node) {
      if (node.type !== 'Literal' || typeof node.value !== 'string') return
      if (node.value.startsWith('.')) {
        const folder = topFolder(resolve(dirname(context.filename), node.value, 'index'))
        const isOutside = folder && folder !== home && folder !== 'package.json' && !folders.includes(folder)
        if (isOutside) context.report({ node, message: `${home}/ may not import ${folder}/.` })
      } else if (banned.some((name) => isPackage(String(node.value), name))) {
        context.report({ node, message: `This part of ${home}/ may not import ${node.value}.` })
      }
    }

    return {
      ':matches(ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration) > .source': check,
      'CallExpression[callee.name="require"] > .arguments': check,
    }
  },
}
