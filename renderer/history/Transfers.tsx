import { useState } from 'react'
import { create } from 'zustand'
import type { HistoryFilter, HistoryTopics } from '../../shared/api/history'
import { fail, messageOf, type Result } from '../../shared/protocol/base/result'
import { counted, grouped } from '../../shared/protocol/base/text'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { ConfirmDialog } from '../components/Dialog'
import { AgentText } from '../components/text/AgentText'
import { useShortcuts } from '../shortcuts/shortcuts'
import { bridge } from '../state/bridge'
import { useTopic } from '../state/topics'

type Ending = { isFailure: boolean; title: string; text: string }

/** A transfer goes on while the owner is on another screen, and its ending waits here. */
const useTransfer = create<{ isBusy: boolean; ending: Ending | null }>(() => ({ isBusy: false, ending: null }))

async function transfer<Value>(
  call: () => Promise<Result<Value | null>>,
  [success, failure]: [string, string],
  describe: (value: Value) => string,
): Promise<void> {
  if (useTransfer.getState().isBusy) return
  useTransfer.setState({ isBusy: true, ending: null })
  const result = await call().catch((error: unknown) => fail(messageOf(error)))
  const ending = result.ok
    ? result.value && { isFailure: false, title: success, text: describe(result.value) }
    : { isFailure: true, title: failure, text: result.error }
  useTransfer.setState({ isBusy: false, ending: ending || null })
}

const exportArchive = (): void =>
  void transfer(
    () => bridge.exportArchive({}),
    ['Archive exported.', 'No archive was written.'],
    ({ fileName, count }) =>
      `${fileName} holds ${counted(count, 'signed event')}, still encrypted. Anyone can check it with “countersign verify”.`,
  )

const importArchive = (): void =>
  void transfer(
    () => bridge.importArchive({}),
    ['Archive imported.', 'The archive was not imported.'],
    ({ fileName, count, added }) =>
      `${fileName} is intact. Of its ${counted(count, 'event')}, ${grouped(added)} ${added === 1 ? 'was' : 'were'} new here.`,
  )

const exportReport = (filter: HistoryFilter): void =>
  void transfer(
    () => bridge.exportReport({ filter }),
    ['Report exported.', 'No report was written.'],
    ({ fileName, count }) => `${fileName} lists ${counted(count, 'draft')}. It is not encrypted.`,
  )

/** `scope` says which drafts the report would list. */
export function TransferButtons({ filter, scope }: { filter: HistoryFilter; scope: string }) {
  const isBusy = useTransfer((state) => state.isBusy)
  const [isAsking, setAsking] = useState(false)
  const actions = [
    { key: 'r', label: 'Export report', run: () => setAsking(!isBusy) },
    { key: 'i', label: 'Import archive', run: importArchive },
    { key: 'x', label: 'Export archive', run: exportArchive },
  ]
  useShortcuts('Archive', actions)
  return (
    <>
      {actions.map(({ key, label, run }) => (
        <Button key={key} size="small" shortcut={key.toUpperCase()} aria-disabled={isBusy} onClick={run}>
          {label}
        </Button>
      ))}
      {isAsking && (
        <ConfirmDialog
          title="Export a decrypted report?"
          confirmLabel="Export decrypted"
          onClose={() => setAsking(false)}
          onConfirm={() => {
            setAsking(false)
            exportReport(filter)
          }}
        >
          <p>
            The report is a CSV file of {scope}, with names, prompts and your reasons <strong>in the clear</strong>.
            Anyone who gets the file can read them.
          </p>
          <p className="muted">
            It is not signed. For a record that stays encrypted and can be checked, export an archive.
          </p>
        </ConfirmDialog>
      )}
    </>
  )
}

const STEPS: Record<NonNullable<HistoryTopics['historyTransfer']>['step'], string> = {
  waiting: 'Waiting until every signature has been checked…',
  writing: 'Writing the file…',
  checking: 'Checking the archive…',
  restoring: 'Restoring history…',
}

export function TransferStatus() {
  const progress = useTopic('historyTransfer')
  const ending = useTransfer((state) => state.ending)
  const button = (label: string, run: () => void) => (
    <Button size="small" onClick={run}>
      {label}
    </Button>
  )
  return (
    <div className="history-status" aria-live="polite">
      {progress && (
        <Banner actions={progress.step !== 'restoring' && button('Cancel', () => void bridge.cancelTransfer({}))}>
          {STEPS[progress.step]}{' '}
          <progress
            aria-label="Progress"
            max={progress.total || undefined}
            value={progress.total ? progress.done : undefined}
          />
        </Banner>
      )}
      {ending && (
        <Banner
          tone={ending.isFailure ? 'danger' : 'success'}
          role={ending.isFailure ? 'alert' : undefined}
          title={ending.title}
          actions={button('Dismiss', () => useTransfer.setState({ ending: null }))}
        >
          <AgentText text={ending.text} />
        </Banner>
      )}
    </div>
  )
}
