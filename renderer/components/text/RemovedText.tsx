import { Eraser } from 'lucide-react'
import { useMemo, useState, type ReactNode } from 'react'
import { groupBy } from '../../../shared/protocol/base/collections'
import { counted, grouped } from '../../../shared/protocol/base/text'
import { Lines } from '../../../shared/review/text/lines'
import { removedSentences, type Sentence } from '../../../shared/review/text/sentences'
import { Button } from '../Button'
import { Icon } from '../Icon'
import { AgentText } from './AgentText'
import { Gradually } from './Gradually'
import type { Place } from './sheet'
import './cards.css'

type Props = {
  before: string
  /** What would be signed. */
  after: string
  noun: 'prompt' | 'file'
  onJump?: (place: Place) => void
}

/** More sentences than this are summarised by section, so that the diff still starts on the first screen. */
const MOST_LISTED = 6

function Entry({ line, onJump, children }: Pick<Props, 'onJump'> & { line: number; children: ReactNode }) {
  return (
    <div className="removed-entry">
      {children}
      {onJump ? (
        <Button variant="link" size="small" onClick={() => onJump({ side: 'before', line })}>
          Line {line}
        </Button>
      ) : (
        <span className="muted small">Line {line}</span>
      )}
    </div>
  )
}

function SectionSummary({ before, dropped, onJump }: Pick<Props, 'before' | 'onJump'> & { dropped: Sentence[] }) {
  const lines = useMemo(() => new Lines(before), [before])
  const sections = [...groupBy(dropped, ({ line }) => lines.sectionOf(line - 1))]
  const rest = sections.splice(MOST_LISTED)
  return (
    <>
      {sections.map(([title, sentences]) => (
        <Entry key={sentences[0]!.start} line={sentences[0]!.line} onJump={onJump}>
          <span className="truncate">
            {counted(sentences.length, 'sentence')}
            {title !== undefined && ' in '}
            <strong>
              <AgentText text={title ?? ''} />
            </strong>
            <span className="muted">
              {' · '}
              <AgentText
                text={(sentences.find(({ line }) => lines.headingOn(line - 1) === undefined) ?? sentences[0]!).text}
              />
            </span>
          </span>
        </Entry>
      ))}
      {rest.length > 0 && (
        <div className="removed-entry muted">And more in {counted(rest.length, 'other section')}</div>
      )}
    </>
  )
}

/** Heads a review with each sentence that the new text has lost. It draws nothing when none is lost. */
export function RemovedText({ before, after, noun, onJump }: Props): ReactNode {
  const { dropped, reworded } = useMemo(() => removedSentences(before, after), [before, after])
  const [showsAll, setShowsAll] = useState(false)
  const [showsReworded, setShowsReworded] = useState(false)
  if (dropped.length === 0) return null
  const isLong = dropped.length > MOST_LISTED
  const draw = ({ start, line, text }: Sentence): ReactNode => (
    <Entry key={start} line={line} onJump={onJump}>
      <span className="removed-sentence">
        <AgentText text={text} />
      </span>
    </Entry>
  )
  return (
    <section className="card removed-text" aria-label="Removed text">
      <div className="card-header">
        <Icon name={Eraser} />
        <strong>Removed text</strong>
        <span className="muted small">
          {counted(dropped.length, 'sentence')} {dropped.length === 1 ? 'appears' : 'appear'} nowhere in the new {noun}
        </span>
        <span className="cluster push-end">
          {isLong && (
            <Button variant="link" size="small" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
              {showsAll ? 'Show a summary' : `Show all ${grouped(dropped.length)}`}
            </Button>
          )}
          {reworded.length > 0 && (
            <Button
              variant="link"
              size="small"
              aria-expanded={showsReworded}
              onClick={() => setShowsReworded(!showsReworded)}
            >
              {grouped(reworded.length)} more reworded
            </Button>
          )}
        </span>
      </div>
      {isLong && !showsAll ? (
        <SectionSummary {...{ before, dropped, onJump }} />
      ) : (
        <Gradually items={dropped} draw={draw} />
      )}
      {showsReworded && reworded.length > 0 && (
        <>
          <div className="removed-entry muted small">Reworded. The diff shows what each became.</div>
          <Gradually items={reworded} draw={draw} />
        </>
      )}
    </section>
  )
}
