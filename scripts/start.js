// @ts-check
// Builds and opens the console. Arguments go to Electron, as in `npm start -- --user-data-dir=DIR`.
import { launchConsole } from '../cli/runtime/launch.js'
import { exitCodeOf } from '../cli/runtime/programs.js'
import './build.js'
import { ROOT } from './project.js'

process.exitCode = await exitCodeOf(() => launchConsole(ROOT, process.argv.slice(2)))
