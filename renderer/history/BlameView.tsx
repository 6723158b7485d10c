import { useCallback, useMemo } from 'react'
import type { AgentVersion } from '../../shared/api/history'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { DiffLine } from '../components/text/DiffLine'
import { Gradually } from '../components/text/Gradually'
import { fullDate } from '../components/time'
import { useCall } from '../state/useCall'

type Props = { agent: string; version: string; versions: AgentVersion[]; onPick: (version: string) => void }
type Line = { number: number; text: string; version: string; isFirst: boolean }

export function BlameView({ agent, version, versions, onPick }: Props) {
  const { value: blocks, error } = useCall('agentBlame', { agent, version })
  const lines = useMemo(
    () =>
      (blocks ?? []).flatMap((block) =>
        block.lines.map((text, i): Line => ({
          number: block.line + i,
          text,
          version: block.version,
          isFirst: i === 0,
        })),
      ),
    [blocks],
  )
  const draw = useCallback(
    ({ number, text, version: id, isFirst }: Line) => {
      const index = isFirst ? versions.findIndex((each) => each.id === id) : -1
      const origin = versions[index]
      return (
        <div key={number} className="blame-line" data-first={isFirst || undefined}>
          <span className="small">
            {origin && (
              <Button variant="link" onClick={() => onPick(id)}>
                Version {index + 1}, {fullDate(origin.at)}
              </Button>
            )}
          </span>
          <DiffLine row={{ kind: 'same', before: number, after: number, pieces: [{ kind: 'same', text }] }} />
        </div>
      )
    },
    [versions, onPick],
  )
  if (error)
    return (
      <Banner tone="danger" role="alert" title="The prompt could not be traced.">
        {error}
      </Banner>
    )
  if (blocks?.length === 0) return <p className="muted">No prompt is known for this version.</p>
  return (
    <div className="text-diff" role="group" aria-label="Where each line of the prompt came from">
      <Gradually items={lines} draw={draw} />
    </div>
  )
}
