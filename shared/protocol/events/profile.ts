import { isRecord, parseJson } from '../base/json'
import type { NostrEvent } from './event'

const LONGEST_NAME = 120

export const shortenedName = (name: string): string =>
  [...name.trim().slice(0, LONGEST_NAME * 2)].slice(0, LONGEST_NAME).join('')

type ProfileEvent = Pick<NostrEvent, 'content'>

export function profileFields(profile: ProfileEvent | undefined): Record<string, unknown> {
  const fields = profile && parseJson(profile.content)
  return isRecord(fields) ? fields : {}
}

export const isFlaggedBot = (profile: ProfileEvent): boolean => profileFields(profile).bot === true

/** The name in a kind 0 profile. Buzz writes `display_name`; most other clients write `name`. */
export function profileName(profile: ProfileEvent): string | null {
  const fields = profileFields(profile)
  const name = [fields.display_name, fields.name].find((each) => typeof each === 'string' && each.trim() !== '')
  return typeof name === 'string' ? shortenedName(name) : null
}
