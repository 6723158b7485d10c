import { isRecord, parseJson } from '../base/json'
import type { NostrEvent } from './event'

const LONGEST_NAME = 120

export const shortenedName = (name: string): string =>
  [...name.trim().slice(0, LONGEST_NAME * 2)].slice(0, LONGEST_NAME).join('')

/** The name in a kind 0 profile. Buzz writes `display_name`; most other clients write `name`. */
export function profileName({ content }: Pick<NostrEvent, 'content'>): string | null {
  const profile = parseJson(content)
  if (!isRecord(profile)) return null
  const name = [profile.display_name, profile.name].find((each) => typeof each === 'string' && each.trim() !== '')
  return typeof name === 'string' ? shortenedName(name) : null
}
