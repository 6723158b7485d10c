import { useMinute } from '../state/clock'
import { fullTime, longAge, shortAge } from './time'

/** `at` is in Unix seconds. `short` suits a list ("12 min"), and `long` a sentence ("12 minutes ago"). */
export function RelativeTime({ at, form = 'long' }: { at: number; form?: 'short' | 'long' }) {
  const now = useMinute()
  return (
    <span className="relative-time" title={fullTime(at)}>
      {form === 'short' ? shortAge(at, now) : longAge(at, now)}
    </span>
  )
}
