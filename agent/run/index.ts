export { runProgram } from './run'
export type * from './types'
