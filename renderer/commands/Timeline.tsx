import { useEffect, useRef } from 'react'
import type { ConversationView } from '../../shared/api/chat'
import { counted } from '../../shared/protocol/base/text'
import { Button } from '../components/Button'
import { EmptyState } from '../components/EmptyState'
import { MessageItem } from './MessageItem'
import { threadsOf } from './threads'

/** The scroller is a reversed column, so it stays at the newest message until the owner scrolls away. */
export function Timeline({ view, onShowEarlier }: { view: ConversationView; onShowEarlier(): void }) {
  const scroller = useRef<HTMLDivElement>(null)
  const lastOwnId = view.messages.findLast(({ isOwn }) => isOwn)?.id
  useEffect(() => void scroller.current?.scrollTo({ top: 0 }), [lastOwnId])
  const commands = view.bots.flatMap((bot) => bot.commands).length

  return (
    <div ref={scroller} className="chat-timeline" role="log" aria-label="Messages" tabIndex={0}>
      {view.messages.length === 0 ? (
        <EmptyState title="No messages yet">
          {commands > 0 ? `Type / to see ${counted(commands, 'command')}.` : 'Write a message, or type a command.'}
        </EmptyState>
      ) : (
        <div className="stack">
          {view.hasEarlier && (
            <Button variant="quiet" onClick={onShowEarlier}>
              Show earlier messages
            </Button>
          )}
          {threadsOf(view.messages).map(({ root, replies }) => (
            <article key={root.id}>
              <MessageItem view={view} message={root} replies={replies} />
              {replies.length > 0 && (
                <div className="chat-replies stack" role="group" aria-label="Replies">
                  {replies.map((reply) => (
                    <MessageItem
                      key={reply.id}
                      view={view}
                      message={reply}
                      parent={view.messages.find(({ id }) => id === reply.parent)}
                      replies={replies}
                    />
                  ))}
                </div>
              )}
            </article>
          ))}
        </div>
      )}
    </div>
  )
}
