import { FolderOpen } from 'lucide-react'
import { fail, messageOf } from '../../shared/protocol/base/result'
import { Button } from '../components/Button'
import { bridge } from '../state/bridge'

export function OpenFileButton({
  onText,
  onProblem,
}: {
  onText(text: string): void
  onProblem(problem: string): void
}) {
  async function open(): Promise<void> {
    const file = await bridge.openTextFile({}).catch((error: unknown) => fail(messageOf(error)))
    if (!file.ok) onProblem(file.error)
    else if (file.value) onText(file.value.text)
  }
  return (
    <Button size="small" variant="quiet" className="open-file" icon={FolderOpen} onClick={() => void open()}>
      Open a file…
    </Button>
  )
}
