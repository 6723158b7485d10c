import { Download, Upload } from 'lucide-react'
import { useState } from 'react'
import { create } from 'zustand'
import type { TransferProgress } from '../../shared/api/history'
import { fail, messageOf, type Result } from '../../shared/protocol/base/result'
import { counted, grouped } from '../../shared/protocol/base/text'
import { npubOf } from '../../shared/protocol/events/keys'
import type { HistoryFilter } from '../../shared/review/history/search'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { ConfirmDialog } from '../components/Dialog'
import { Menu } from '../components/Menu'
import { AgentText } from '../components/text/AgentText'
import { useShortcuts } from '../shortcuts/shortcuts'
import { useRequestedAction } from '../shortcuts/useRequestedAction'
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
      `${fileName} holds ${counted(count, 'signed item')}, still encrypted. Anyone can check it with “countersign verify”.`,
  )

const importArchive = (): void =>
  void transfer(
    () => bridge.importArchive({}),
    ['Archive imported.', 'The archive was not imported.'],
    ({ fileName, count, added }) =>
      added === 0
        ? `${fileName} is intact, and you already had everything in it.`
        : `${fileName} is intact. Of its ${counted(count, 'signed item')}, ${grouped(added)} ${added === 1 ? 'was' : 'were'} new here.`,
  )

const verifyArchive = (): void =>
  void transfer(
    () => bridge.verifyArchive({}),
    ['The archive is intact.', 'The archive did not pass.'],
    ({ fileName, count, owner, isOwn, fingerprint }) =>
      `${fileName} holds ${counted(count, 'signed item')}, listed by ${isOwn ? 'your key' : `another owner, ${npubOf(owner)}`}.\nFingerprint: ${fingerprint}`,
  )

const exportReport = (filter: HistoryFilter): void =>
  void transfer(
    () => bridge.exportReport({ filter }),
    ['Report exported.', 'No report was written.'],
    ({ fileName, count }) => `${fileName} has ${counted(count, 'row')}. It is not encrypted.`,
  )

/** `scope` says what the report would list. */
export function TransferButtons({ filter, scope }: { filter: HistoryFilter; scope: string }) {
  const isBusy = useTransfer((state) => state.isBusy)
  const [isAsking, setAsking] = useState(false)
  const askForReport = (): void => setAsking(!isBusy)
  const others = [
    { key: 'r', shortcut: 'R', label: 'Export report', run: askForReport },
    { label: 'Verify an archive', run: verifyArchive },
  ]
  useShortcuts('Archive', [
    { key: 'x', label: 'Export archive', run: exportArchive },
    { key: 'i', label: 'Import archive', run: importArchive },
    ...others,
  ])
  useRequestedAction()
  return (
    <>
      <Button size="small" icon={Upload} aria-disabled={isBusy} onClick={importArchive}>
        Import archive
      </Button>
      <Button size="small" icon={Download} aria-disabled={isBusy} onClick={exportArchive}>
        Export archive
      </Button>
      <Menu label="More history actions" items={others} />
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
            The report is a CSV file of {scope}, with names, prompts, files and your reasons{' '}
            <strong>in the clear</strong>. Anyone who gets the file can read them.
          </p>
          <p className="muted">
            It is not signed. For a record that stays encrypted and can be checked, export an archive.
          </p>
        </ConfirmDialog>
      )}
    </>
  )
}

const STEPS: Record<TransferProgress['step'], string> = {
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
