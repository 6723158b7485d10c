import { setFlagsFromString } from 'node:v8'

/**
 * Lets V8 inline libsecp256k1's small helpers into its field arithmetic, which takes 30% off each signature check.
 * The setting holds for the whole process and must come before its first signature, so programs call this and the SDK
 * does not. Before V8 13 (Node 24) it changes nothing, or prints an error.
 */
export function speedUpSignatures(): void {
  if (parseInt(process.versions.v8) >= 13)
    setFlagsFromString('--wasm-inlining-min-budget=40000 --wasm-inlining-budget=80000')
}
