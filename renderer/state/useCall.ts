import { useEffect, useRef, useState } from 'react'
import type { ArgsOf, Calls, ResultOf } from '../../shared/api/calls'
import { messageOf } from '../../shared/protocol/base/result'
import { bridge } from './bridge'
import { useTopic } from './topics'

export type Answer<Value> = {
  /** Undefined until the first answer. It stays while a newer one is on its way. */
  value: Value | undefined
  error: string | null
  /** `value` does not yet answer these arguments. */
  isStale: boolean
}

/**
 * Makes a call, and makes it again when the arguments or the stored data change. One is in flight at a time, so a
 * long sync or fast typing cannot pile calls up. Null arguments make no call.
 */
export function useCall<Name extends keyof Calls>(
  name: Name,
  args: ArgsOf<Calls[Name]> | null,
): Answer<ResultOf<Calls[Name]>> {
  type Value = ResultOf<Calls[Name]>
  const revision = useTopic('revision')
  const question = JSON.stringify(args)
  const [answer, setAnswer] = useState<{ question?: string; value?: Value; error?: string }>({})
  const line = useRef(Promise.resolve())

  useEffect(() => {
    if (question === 'null') return
    let isWanted = true
    line.current = line.current.then(async () => {
      if (!isWanted) return
      try {
        const call = bridge[name] as (args: unknown) => Promise<Value>
        setAnswer({ question, value: await call(JSON.parse(question)) })
      } catch (error) {
        setAnswer({ question, error: messageOf(error) })
      }
    })
    return () => {
      isWanted = false
    }
  }, [name, question, revision])

  if (args === null) return { value: undefined, error: null, isStale: false }
  return { value: answer.value, error: answer.error ?? null, isStale: answer.question !== question }
}
