// A scope is one of the paths that the user named. Nothing outside the scopes is read or written.
import { homedir } from 'node:os'
import { basename, dirname, join, resolve, sep } from 'node:path'
import picomatch from 'picomatch'
import { AgentError, type Agent } from '../core'
import { realLocation, statsOf, stepsFrom } from './disk'
import { locationIn, namedProject, nameIn, projectOf, refuseSharedName, type Project } from './projects'
import { idOf, RecordFolder, stateDirOf } from './records'
import type { FileOptions, WatchedFile } from './types'

/** `base` is a file or a folder. With a `glob`, only what matches below `base` belongs to the scope. */
export type Scope = Project & { base: string; glob?: string }

/** `link` is the symbolic link that the user named, when the scope is what it points to. */
export type NamedScope = Scope & { link?: WatchedFile }

/** Other programs' own folders, and editors' files. Even naming one does not count, since a shell's `*` does that. */
const LEFT_OUT = picomatch(
  ['.git', '.hg', '.svn', 'node_modules', '__pycache__', '.DS_Store', 'Thumbs.db', '.countersign-*']
    .concat(['*~', '.*.sw[a-px]', '4913', '.#*', '#*#', '*.tmp', '*.tmp.*', '*___jb_*', '.goutputstream-*'])
    .concat(['*.crswap', '*.kate-swp']),
  { dot: true },
)

/** A matching folder brings its contents, as it would if the shell had expanded the glob. */
const matcherOf = (glob: string): ((path: string) => boolean) => picomatch([glob, `${glob}/**`], { dot: true })

/** Whether a folder this many steps below the base can lead to a match. */
function folderMatcherOf(glob: string): (steps: string[]) => boolean {
  const certain = glob.split(/\*\*|[{(][^})]*\//)[0] ?? ''
  const parts = certain === glob ? glob.split('/') : certain.split('/').slice(0, -1)
  const matchers = parts.map((part) => picomatch(part || '*', { dot: true }))
  return (steps) => steps.every((step, depth) => matchers[depth]?.(step) ?? true)
}

/** What a set of scopes covers, and the names of the files in it. */
export class Coverage {
  readonly #byBase = new Map<
    string,
    { scope: Scope; matches?: (path: string) => boolean; leadsOn?: (steps: string[]) => boolean }[]
  >()
  readonly #foldersAbove = new Set<string>()
  readonly #projects: Project[]

  /** `stateDir` holds the agent's key, so it is never covered, even inside a named folder. */
  constructor(
    readonly scopes: readonly Scope[],
    readonly stateDir: string,
  ) {
    for (const scope of scopes) {
      const { base, glob, root } = scope
      const matchers = glob ? { matches: matcherOf(glob), leadsOn: folderMatcherOf(glob) } : {}
      this.#byBase.set(base, [...(this.#byBase.get(base) ?? []), { scope, ...matchers }])
      const steps = stepsFrom(root, base) ?? []
      for (const depth of steps.keys()) this.#foldersAbove.add(join(root, ...steps.slice(0, depth)))
    }
    this.#projects = [...new Map(scopes.map((scope) => [scope.root, scope])).values()]
  }

  get roots(): string[] {
    return this.#projects.map(({ root }) => root)
  }

  /** The innermost scope that covers a file. */
  scopeOf(location: string): Scope | undefined {
    for (const { scope, steps, matches } of this.#around(location))
      if (!matches || (steps.length > 0 && matches(steps.join('/')))) return scope
  }

  /** Whether a folder has to be watched: it can hold covered files, or is on the way to some. */
  leadsToFiles(folder: string): boolean {
    if (this.#foldersAbove.has(folder)) return true
    return [...this.#around(folder)].some(({ steps, leadsOn }) => leadsOn?.(steps) ?? true)
  }

  fileAt(location: string): WatchedFile | undefined {
    const scope = this.scopeOf(location)
    return scope && { path: nameIn(scope, location), location }
  }

  fileNamed(path: string): WatchedFile | undefined {
    return this.#projects
      .flatMap((project) => locationIn(project, path) ?? [])
      .map((location) => this.fileAt(location))
      .find((file) => file?.path === path)
  }

  /** The scopes whose base is this location or a folder above it, innermost first. */
  *#around(location: string) {
    if (stepsFrom(this.stateDir, location)) return
    const steps: string[] = []
    for (let base = location; !LEFT_OUT(basename(base)); base = dirname(base)) {
      for (const entry of this.#byBase.get(base) ?? []) yield { ...entry, steps: [...steps] }
      if (dirname(base) === base) return
      steps.unshift(basename(base))
    }
  }
}

const scopeRecords = (agent: Agent): RecordFolder<Scope> => RecordFolder.of(agent, 'scopes')
const scopeId = ({ base, glob }: Pick<Scope, 'base' | 'glob'>): string => idOf(base, glob)

export const coverageOf = (agent: Agent, scopes: readonly Scope[]): Coverage =>
  new Coverage(scopes, realLocation(resolve(stateDirOf(agent))))

/** Everything that was ever named on this computer for this agent. */
export const rememberedScopes = (agent: Agent): Scope[] =>
  scopeRecords(agent)
    .all()
    .map(([, scope]) => scope)

export function rememberScopes(agent: Agent, scopes: readonly Scope[]): void {
  const records = scopeRecords(agent)
  const prefixes = new Map(scopes.map(({ root, prefix }) => [root, prefix]))
  for (const [id, { root, prefix }] of records.all()) if ((prefixes.get(root) ?? prefix) !== prefix) records.remove(id)
  for (const { root, prefix, base, glob } of scopes)
    records.write(scopeId({ base, glob }), { root, prefix, base, glob })
}

/** A shell leaves `~` alone inside quotes, which a glob needs. */
export const absoluteLocation = (typed: string, cwd: string): string =>
  resolve(
    cwd,
    typed.replace(/^~(?=$|[/\\])/, () => homedir()),
  )

function splitGlob(typed: string, cwd: string): Pick<Scope, 'base' | 'glob'> {
  const literal = absoluteLocation(typed, cwd)
  const { base, glob, isGlob, negated } = picomatch.scan(typed.replaceAll(sep, '/'), { unescape: true })
  if (statsOf(literal) || !(isGlob || negated)) return { base: join(realLocation(dirname(literal)), basename(literal)) }
  if (negated) throw new AgentError('user_error', `${typed} would match every other file. Name the files to watch.`)
  return { base: realLocation(absoluteLocation(base, cwd)), glob: glob.replace(/\/+$/, '') }
}

/** Reads the paths as the user typed them. A symbolic link gives two scopes: itself, and what it points to. */
export function readScopes(agent: Agent, { paths, cwd: typedCwd = '.', project }: FileOptions): NamedScope[] {
  if (paths.length === 0 || paths.some((path) => path.trim() === ''))
    throw new AgentError('user_error', 'Name a file, a folder or a glob to watch, such as AGENTS.md.')
  const cwd = realLocation(resolve(typedCwd))
  const named = project === undefined ? undefined : namedProject(project, cwd)
  const remembered = new Map(scopeRecords(agent).all())
  const known = new Map<string, Project>([...remembered.values()].map((scope) => [scope.root, scope]))
  if (named) known.set(named.root, named)

  function scopeAt(place: Pick<Scope, 'base' | 'glob'>): Scope {
    const projects = [...known.values()]
    // What was named before keeps its project, so that a later `git init` renames nothing.
    const { root, prefix } =
      named && stepsFrom(named.root, place.base)
        ? named
        : (remembered.get(scopeId(place)) ?? projectOf(place.base, projects))
    refuseSharedName({ root, prefix }, projects)
    known.set(root, { root, prefix })
    return { root, prefix, ...place }
  }

  return paths.flatMap((typed): NamedScope[] => {
    const place = splitGlob(typed, cwd)
    const real = realLocation(place.base)
    if (!statsOf(place.base)?.isSymbolicLink()) return [scopeAt({ ...place, base: real })]
    if (real === place.base) throw new AgentError('user_error', `${typed} is a link to something that does not exist.`)
    const link = scopeAt(place)
    return [link, { ...scopeAt({ base: real }), link: { path: nameIn(link, link.base), location: link.base } }]
  })
}
