import { counted } from '../../shared/protocol/base/text'

const MINUTE = 60
const HOUR = 3600
const DAY = 86_400

/** Building a format is slow, so each is built on first use and kept. */
function format(options: Intl.DateTimeFormatOptions): (seconds: number) => string {
  let built: Intl.DateTimeFormat | undefined
  return (seconds) => {
    // An event's time is whatever its sender wrote, which may lie beyond the calendar.
    const date = new Date(seconds * 1000)
    return Number.isNaN(date.getTime())
      ? 'an impossible date'
      : (built ??= new Intl.DateTimeFormat(undefined, options)).format(date)
  }
}

export const fullTime = format({ dateStyle: 'medium', timeStyle: 'short' })
export const clockTime = format({ timeStyle: 'short' })
export const fullDate = format({ dateStyle: 'medium' })
const dayAndMonth = format({ day: 'numeric', month: 'short' })
const weekday = format({ weekday: 'short' })

const midnight = (seconds: number): number => new Date(seconds * 1000).setHours(0, 0, 0, 0) / 1000
const daysBetween = (at: number, now: number): number => Math.round((midnight(now) - midnight(at)) / DAY)
const isRecent = (at: number, now: number): boolean => now - at > -15 * MINUTE && now - at < DAY

/** For a list: "12 min", "3 h", "Yesterday", "Mon", "3 Mar". */
export function shortAge(at: number, now: number): string {
  const age = now - at
  if (isRecent(at, now)) {
    if (age < 2 * MINUTE) return 'Now'
    return age < HOUR ? `${Math.floor(age / MINUTE)} min` : `${Math.floor(age / HOUR)} h`
  }
  const days = daysBetween(at, now)
  if (days === 1) return 'Yesterday'
  if (days > 1 && days < 7) return weekday(at)
  return days > 0 && days < 300 ? dayAndMonth(at) : fullDate(at)
}

/** For a sentence: "12 minutes ago", "yesterday", "on 3 Mar 2026". */
export function longAge(at: number, now: number): string {
  const age = now - at
  if (!isRecent(at, now)) return daysBetween(at, now) === 1 ? 'yesterday' : `on ${fullDate(at)}`
  if (age < 2 * MINUTE) return 'just now'
  return `${age < HOUR ? counted(Math.floor(age / MINUTE), 'minute') : counted(Math.floor(age / HOUR), 'hour')} ago`
}

/** To follow "since": the time alone for today, and otherwise with its date. */
export const sinceTime = (at: number, now: number): string =>
  daysBetween(at, now) === 0 ? clockTime(at) : fullTime(at)
