export { heldCopies, readHeldCopy } from './copies'
export { findWatchedFile } from './lookup'
export type * from './types'
export { watchFiles } from './watch'
