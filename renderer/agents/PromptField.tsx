import { useState } from 'react'
import { TextArea } from '../components/fields'
import { OpenFileButton } from './OpenFileButton'

type Props = { label: string; value: string; onChange(text: string): void; autoFocus?: boolean; description?: string }

/** A prompt that is pasted, or opened from a file. */
export function PromptField({ onChange, ...field }: Props) {
  const [problem, setProblem] = useState<string | null>(null)
  function change(text: string): void {
    setProblem(null)
    onChange(text)
  }
  return (
    <div className="prompt-field">
      <TextArea {...field} rows={5} error={problem} onChange={change} />
      <OpenFileButton onText={change} onProblem={setProblem} />
    </div>
  )
}
