// @ts-check
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const ROOT = fileURLToPath(new URL('..', import.meta.url))

/** @typedef {{ name: string, productName: string, version: string, description: string, license: string, main: string }} About */
/** @type {() => About & { dependencies: Record<string, string> }} */
export const manifest = () => JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))
