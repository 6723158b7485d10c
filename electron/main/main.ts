import { createRequire } from 'node:module'
import { bundlePath } from './platform/bundle'
import { startConsole } from './platform/console'
import { RELAY_FLAG } from './platform/relay-control'

// A package cannot run as plain Node, so the built-in relay is this same program, started with a flag.
if (process.argv.includes(RELAY_FLAG)) createRequire(__filename)(bundlePath('relay-process.cjs'))
else startConsole()
