export { printFailure } from './common/output'
