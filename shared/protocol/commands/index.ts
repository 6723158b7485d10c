export { argumentUsage, errorText, parseErrorText, usageLine, type CommandError } from './errors'
export {
  buildInvocation,
  formatInvocation,
  parseInvocation,
  scanInvocation,
  type ArgumentProblem,
  type Invocation,
} from './invocation'
export {
  ARGUMENT_TYPES,
  LIMITS,
  MANIFEST_KIND,
  parseManifest,
  serialiseManifest,
  type Argument,
  type ArgumentType,
  type Command,
  type CommandInput,
  type Manifest,
  type ParsedManifest,
} from './manifest'
export { addressedBots, botTags, isAddressedTo } from './routing'
export { trimWhiteSpace } from './tokens'
export { parseValue, type Value } from './values'
