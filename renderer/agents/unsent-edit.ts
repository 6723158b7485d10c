import { useEffect, useState } from 'react'
import type { AgentDetail } from '../../shared/api/agents'
import type { DecisionView } from '../../shared/api/inbox'
import { parseJson } from '../../shared/protocol/base/json'
import { fail, messageOf } from '../../shared/protocol/base/result'
import { keysOf, type SettingValues } from '../../shared/protocol/drafts/request'
import { bridge } from '../state/bridge'
import { useTopic } from '../state/topics'

/** `values` holds only the settings that the owner touched, and `base` what each was when they began. */
export type UnsentEdit = { values: SettingValues; base: SettingValues; reason: string }
/** `signedOn` is the agent's version when the owner chose Sign, and `batch` the decision that this made. */
type Kept = UnsentEdit & { signedOn?: number; batch?: number }

export const NO_EDIT: UnsentEdit = { values: {}, base: {}, reason: '' }

export const isEmpty = ({ values, reason }: UnsentEdit): boolean => keysOf(values).length === 0 && reason === ''

/** A signed edit comes back if it was not sent after all, or left the agent as it was, as after an undo. */
function stillUnsent(
  { signedOn, batch, ...edit }: Kept,
  { version, settings }: AgentDetail,
  decisions: DecisionView[],
): UnsentEdit {
  const wasReturned = decisions.some((each) => each.batch === batch && ['outdated', 'refused'].includes(each.state))
  const isAsBefore = keysOf(edit.values).every((key) => (edit.base[key] ?? '') === (settings[key]?.value ?? ''))
  return signedOn === undefined || wasReturned || (signedOn === version && isAsBefore) ? edit : NO_EDIT
}

/** An edit that the engine keeps, encrypted, at every change. It is undefined until what was kept has been read. */
export function useUnsentEdit(agent: AgentDetail, subject: string) {
  const key = `agent:${agent.key}:${subject}`
  const [kept, setKept] = useState<Kept>()
  const [problem, setProblem] = useState<string | null>(null)
  useEffect(() => {
    bridge.savedWork({ key }).then(
      (saved) => setKept((parseJson(saved ?? '') as Kept | undefined) ?? NO_EDIT),
      (error: unknown) => setProblem(messageOf(error)),
    )
  }, [key])

  function keep(next: Kept): void {
    setKept(next)
    void bridge
      .saveWork({ key, work: isEmpty(next) ? null : JSON.stringify(next) })
      .catch((error: unknown) => fail(messageOf(error)))
      .then((saved) => setProblem(saved.ok ? null : saved.error))
  }
  const decisions = useTopic('decisions')
  const edit = kept && decisions && stillUnsent(kept, agent, decisions)
  function markSigned(batch: number): void {
    if (!edit) return
    const base = Object.fromEntries(keysOf(edit.values).map((each) => [each, agent.settings[each]?.value ?? '']))
    keep({ ...edit, base, signedOn: agent.version, batch })
  }
  return { edit, keep, markSigned, problem }
}
