// V8 optimises WebAssembly in the background after its first few signatures, and Node waits for that before it exits:
// a sixth of a short command's life. With a larger budget, only a command that checks many signatures pays for it.
// Changing a flag voids the code cache of Node's own modules, so those that the command needs are loaded first.
import 'node:crypto'
import 'node:http'
import { setFlagsFromString } from 'node:v8'

setFlagsFromString('--wasm-tiering-budget=200000000')
