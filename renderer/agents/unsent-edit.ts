import { useEffect, useState } from 'react'
import { parseJson } from '../../shared/protocol/base/json'
import { fail, messageOf } from '../../shared/protocol/base/result'
import type { SettingValues } from '../../shared/protocol/drafts/request'
import { bridge } from '../state/bridge'

/** `values` holds only the settings that the owner touched, and `base` what each was when they began. */
export type UnsentEdit = { values: SettingValues; base: SettingValues; reason: string }

export const NO_EDIT: UnsentEdit = { values: {}, base: {}, reason: '' }

export const isEmpty = ({ values, reason }: UnsentEdit): boolean => Object.keys(values).length === 0 && reason === ''

/** An edit that the engine keeps, encrypted, at every change. It is undefined until what was kept has been read. */
export function useUnsentEdit(key: string) {
  const [edit, setEdit] = useState<UnsentEdit>()
  const [problem, setProblem] = useState<string | null>(null)
  useEffect(() => {
    bridge.savedWork({ key }).then(
      (saved) => setEdit((parseJson(saved ?? '') as UnsentEdit | undefined) ?? NO_EDIT),
      (error: unknown) => setProblem(messageOf(error)),
    )
  }, [key])

  function keep(next: UnsentEdit): void {
    setEdit(next)
    void bridge
      .saveWork({ key, work: isEmpty(next) ? null : JSON.stringify(next) })
      .catch((error: unknown) => fail(messageOf(error)))
      .then((saved) => setProblem(saved.ok ? null : saved.error))
  }
  return { edit, keep, problem }
}
