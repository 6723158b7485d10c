// @ts-check
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses'

const OFF = '0'.charCodeAt(0)
const ON = '1'.charCodeAt(0)

/** Stated apart from electron-builder.yml, so that a slip there fails the build. */
const REQUIRED = new Map([
  [FuseV1Options.RunAsNode, OFF],
  [FuseV1Options.EnableNodeOptionsEnvironmentVariable, OFF],
  [FuseV1Options.EnableNodeCliInspectArguments, OFF],
  [FuseV1Options.GrantFileProtocolExtraPrivileges, OFF],
  [FuseV1Options.OnlyLoadAppFromAsar, ON],
  [FuseV1Options.EnableEmbeddedAsarIntegrityValidation, ON],
])

/**
 * The names of the fuses that this program has in the wrong state.
 * @param {string} program
 */
export async function wrongFuses(program) {
  const wire = await getCurrentFuseWire(program)
  return [...REQUIRED].filter(([fuse, state]) => wire[fuse] !== state).map(([fuse]) => FuseV1Options[fuse])
}
