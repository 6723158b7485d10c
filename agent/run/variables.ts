import type { Field, Settings } from '../core'

type Environment = Record<string, string | undefined>

/** Buzz's harness, buzz-acp, has no variable that takes a runtime's or a provider's name. */
const NAMES: Record<Field, { ours: string; buzz?: string }> = {
  displayName: { ours: 'COUNTERSIGN_DISPLAY_NAME', buzz: 'BUZZ_ACP_DISPLAY_NAME' },
  systemPrompt: { ours: 'COUNTERSIGN_SYSTEM_PROMPT', buzz: 'BUZZ_ACP_SYSTEM_PROMPT' },
  model: { ours: 'COUNTERSIGN_MODEL', buzz: 'BUZZ_ACP_MODEL' },
  respondTo: { ours: 'COUNTERSIGN_RESPOND_TO', buzz: 'BUZZ_ACP_RESPOND_TO' },
  runtime: { ours: 'COUNTERSIGN_RUNTIME' },
  provider: { ours: 'COUNTERSIGN_PROVIDER' },
}

/** An inherited `COUNTERSIGN_*` setting is dropped, so that the program cannot take it for a signed one. */
export function withSettings(inherited: Environment, settings: Settings, promptFile: string): Environment {
  const env: Environment = { ...inherited, COUNTERSIGN_SYSTEM_PROMPT_FILE: promptFile }
  for (const [field, { ours, buzz }] of Object.entries(NAMES)) {
    const value = settings[field as Field]
    env[ours] = value
    if (buzz && value !== undefined) env[buzz] = value
  }
  // The harness refuses to start when it is given both a prompt and a prompt file.
  if (settings.systemPrompt !== undefined) env.BUZZ_ACP_SYSTEM_PROMPT_FILE = undefined
  return env
}
