import { useState, type ReactNode } from 'react'
import type { ChangePreview, ChangeRequest } from '../../shared/api/agents'
import { fail, messageOf } from '../../shared/protocol/base/result'
import { codePointCount, grouped } from '../../shared/protocol/base/text'
import { REASON_LIMIT } from '../../shared/protocol/drafts/fields'
import { RISK_LABELS } from '../../shared/review/drafts/risk-kinds'
import { Banner } from '../components/Banner'
import { ConfirmDialog } from '../components/Dialog'
import { AgentText } from '../components/text/AgentText'
import { bridge } from '../state/bridge'
import { useCall } from '../state/useCall'

export type Signing = {
  preview: ChangePreview | null | undefined
  /** Why it cannot be signed, or was not. */
  problems: string[]
  canSign: boolean
  sign(): void
  /** Draw it: it is the dialog that a risky change opens. */
  confirmation: ReactNode
}

export function Risks({ risks }: Pick<ChangePreview, 'risks'>) {
  return risks.map(({ kind, explanation }, i) => (
    <Banner key={i} tone="warning" title={`${RISK_LABELS[kind]}.`}>
      <AgentText text={explanation} />
    </Banner>
  ))
}

/** Previews a change of the owner's own, and signs only what the preview on screen shows. */
export function useSigning(change: ChangeRequest, reason: string, onSigned: (batch: number) => void): Signing {
  const { value: preview, error, isStale } = useCall('previewChange', change)
  const [asking, setAsking] = useState<ChangePreview | null>(null)
  const [isBusy, setBusy] = useState(false)
  const [refusal, setRefusal] = useState<string | null>(null)

  const length = codePointCount(reason)
  const blockers = [
    // That nothing has changed yet is no fault to point out.
    ...(preview?.changes.length ? preview.blockers : []),
    ...(length > REASON_LIMIT
      ? [`The reason has ${grouped(length)} characters, and the limit is ${REASON_LIMIT}.`]
      : []),
  ]
  const canSign = !isStale && !isBusy && blockers.length === 0 && Boolean(preview?.changes.length)

  async function send({ basis }: ChangePreview, confirmed: boolean): Promise<void> {
    setAsking(null)
    setBusy(true)
    const signed = await bridge
      .signChange({ ...change, reason, basis, confirmed })
      .catch((cause: unknown) => fail(messageOf(cause)))
    if (signed.ok) return onSigned(signed.value.batch)
    setRefusal(signed.error)
    setBusy(false)
  }

  return {
    preview,
    problems: [...new Set([...blockers, error, refusal])].filter((problem) => problem !== null),
    canSign,
    sign() {
      if (!canSign || !preview) return
      if (preview.risks.length > 0) setAsking(preview)
      else void send(preview, false)
    },
    confirmation: asking && (
      <ConfirmDialog
        title="Sign this change?"
        onClose={() => setAsking(null)}
        onConfirm={() => void send(asking, true)}
      >
        <Risks risks={asking.risks} />
        <p className="muted">You can still undo for a few seconds after you confirm.</p>
      </ConfirmDialog>
    ),
  }
}
