// @ts-check
// Writes the types of both libraries to dist/types/.
import { rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import ts from 'typescript'
import { ROOT } from './project.js'

const outDir = join(ROOT, 'dist/types')
const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile)
const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, ROOT)
// `npm run typecheck` does the checking.
const emit = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true, rootDir: ROOT, outDir }
const entries = ['agent/index.ts', 'shared/protocol/commands/index.ts'].map((entry) => join(ROOT, entry))

/**
 * Our imports name no file extension, but a user whose `moduleResolution` is `nodenext` needs one.
 * @type {(text: string, source: string) => string}
 */
const withExtensions = (text, source) =>
  text.replace(/(from |import\()(['"])(\.[^'"]*)\2/g, (_, lead, quote, path) => {
    const ending = ts.sys.fileExists(join(dirname(source), `${path}.ts`)) ? '.js' : '/index.js'
    return `${lead}${quote}${path}${ending}${quote}`
  })

rmSync(outDir, { recursive: true, force: true })
const { diagnostics } = ts
  .createProgram(entries, { ...options, ...emit })
  .emit(undefined, (file, text, _bom, _onError, [source] = []) =>
    ts.sys.writeFile(file, withExtensions(text, source?.fileName ?? '')),
  )
if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)))
