import { memo, useState, type ReactNode } from 'react'
import { Button } from '../components/Button'
import { AgentText } from '../components/text/AgentText'
import { parseMarkdown, type Markup } from './markdown'
import './markdown.css'

const FOLDED_LENGTH = 2000

function draw(parts: Markup[]): ReactNode {
  return parts.map((part, index) => {
    if (typeof part === 'string') return <AgentText key={index} text={part} />
    const { tag: Tag, number, children } = part
    if (Tag === 'hr') return <hr key={index} />
    // A reply must not add to the page's own headings.
    if (Tag === 'heading')
      return (
        <p key={index} className="chat-heading">
          {draw(children)}
        </p>
      )
    return (
      <Tag key={index} value={number}>
        {draw(children)}
      </Tag>
    )
  })
}

/** What the owner typed is shown exactly as it was sent. A reply `isFormatted`. */
export const MessageText = memo(function MessageText({ text, isFormatted }: { text: string; isFormatted: boolean }) {
  const [isWhole, setWhole] = useState(false)
  const isFolded = !isWhole && text.length > FOLDED_LENGTH
  const shown = isFolded ? `${text.slice(0, FOLDED_LENGTH).replace(/[\ud800-\udbff]$/, '')}…` : text
  return (
    <div className="chat-text chat-markdown">
      {isFormatted ? draw(parseMarkdown(shown)) : <AgentText text={shown} />}
      {isFolded && (
        <p>
          <Button variant="link" onClick={() => setWhole(true)}>
            Show all
          </Button>
        </p>
      )}
    </div>
  )
})
