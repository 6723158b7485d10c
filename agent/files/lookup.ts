import { AgentError, type Agent } from '../core'
import { realLocation } from './disk'
import { absoluteLocation, coverageOf, rememberedScopes } from './scopes'
import type { WatchedFile } from './types'

/** Finds a file by its place on disk or by its signed name, among the paths that `watch` was given on this computer. */
export function findWatchedFile(agent: Agent, typed: string, cwd = '.'): WatchedFile {
  const coverage = coverageOf(agent, rememberedScopes(agent))
  const named = coverage.fileNamed(typed.trim())
  const file = coverage.fileAt(realLocation(named?.location ?? absoluteLocation(typed.trim(), cwd)))
  if (file) return file
  throw new AgentError(
    'user_error',
    `${typed} is not among the watched paths. The person who runs this agent adds it with \`countersign watch\`.`,
  )
}
