// What the window calls an agent's settings. A file's name is an agent's text.
import { isField, labelOf, type SettingKey } from '../../../shared/protocol/drafts/request'

export const capitalised = (text: string): string => text.replace(/^./, (first) => first.toUpperCase())

/** "Prompt", or a file's path as it is. */
export const settingTitle = (key: SettingKey): string => (isField(key) ? capitalised(labelOf(key)) : labelOf(key))

/** A long path is cut short on screen, so its last part is shown by itself, or first. */
export function splitPath(path: string): { name: string; folder: string } {
  const cut = path.replace(/\/+$/, '').lastIndexOf('/') + 1
  return { name: path.slice(cut), folder: path.slice(0, cut) }
}

/** "model", "AGENTS.md", "SKILL.md in skills/deploy/". */
export function shortLabel(key: SettingKey): string {
  const { name, folder } = splitPath(labelOf(key))
  return folder ? `${name} in ${folder}` : name
}
