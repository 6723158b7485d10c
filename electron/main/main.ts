import { createRequire } from 'node:module'
import { bundlePath } from './files/bundle'
import { startConsole } from './console'
import { RELAY_FLAG } from './built-in-relay/control'

// A package cannot run as plain Node, so the built-in relay is this same program, started with a flag.
if (process.argv.includes(RELAY_FLAG)) createRequire(__filename)(bundlePath('relay-process.cjs'))
else startConsole()
