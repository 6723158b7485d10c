// How a file gets the name that is signed. The name must be the same after a restart and on another computer, and
// must differ between two projects that each have an AGENTS.md. So it is a project's name, then the path within it.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, sep } from 'node:path'
import { AgentError } from '../core'
import { realLocation, stepsFrom } from './disk'

/** `prefix` stands for the folder `root` in the names of the files below it. */
export type Project = { root: string; prefix: string }

const foldersUpFrom = (location: string): string[] =>
  dirname(location) === location ? [location] : [location, ...foldersUpFrom(dirname(location))]

export const joinName = (...parts: string[]): string => parts.filter(Boolean).join('/')

/** The nearest project that was watched before or is a Git repository. */
export function enclosingProject(location: string, known: readonly Project[]): Project | undefined {
  const home = realLocation(homedir())
  for (const root of foldersUpFrom(location)) {
    const earlier = known.find((project) => project.root === root)
    if (earlier) return { root, prefix: earlier.prefix }
    // People keep their home folder in Git, and its name is their login, which differs between computers.
    if (root === home) return { root, prefix: '~' }
    if (existsSync(join(root, '.git'))) return { root, prefix: basename(root) }
  }
}

/** Outside any project, the whole path is the name. */
export function projectOf(location: string, known: readonly Project[]): Project {
  const root = foldersUpFrom(dirname(location)).find((folder) => existsSync(folder)) ?? location
  return enclosingProject(location, known) ?? { root, prefix: joinName(...root.replace(':', '').split(sep)) }
}

/** The project that the user named: the Git repository around `cwd`, or else that folder itself. */
export function namedProject(typed: string, cwd: string): Project {
  const prefix = typed.trim()
  if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]{0,59}$/u.test(prefix))
    throw new AgentError('user_error', "A project's name has up to 60 letters, digits, spaces, dots and dashes.")
  const repository = enclosingProject(cwd, [])
  return { root: repository && repository.prefix !== '~' ? repository.root : cwd, prefix }
}

export function refuseSharedName({ root, prefix }: Project, known: readonly Project[]): void {
  const other = known.find((each) => each.prefix === prefix && each.root !== root && existsSync(each.root))
  if (other)
    throw new AgentError(
      'user_error',
      `The owner knows ${other.root} as "${prefix}", so the files of ${root} would be mixed up with its files. ` +
        'Run the command in that second folder, and give it a name of its own with --project.',
    )
}

export const nameIn = ({ root, prefix }: Project, location: string): string =>
  joinName(prefix, ...(stepsFrom(root, location) ?? []))

/** The reverse of `nameIn`. A name comes from the relay, so any step that could lead elsewhere is refused. */
export function locationIn({ root, prefix }: Project, name: string): string | undefined {
  const start = prefix && `${prefix}/`
  if (!name.startsWith(start)) return undefined
  const steps = name.slice(start.length).split('/')
  // On Windows, a colon names a drive or a stream, and a step's last dots and spaces are dropped.
  const unsafe = process.platform === 'win32' ? /^$|[\0\\:]|[. ]$/ : /^\.{0,2}$|\0/
  return steps.some((step) => unsafe.test(step)) ? undefined : join(root, ...steps)
}
