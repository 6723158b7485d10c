import { useEffect, useEffectEvent, useRef, type KeyboardEvent } from 'react'
import { buildInvocation, type ArgumentProblem, type Command } from '../../shared/protocol/commands'
import type { BotView, ConversationView } from '../../shared/api/chat'
import { spellOut } from '../../shared/review/text/hidden'
import { Button } from '../components/Button'
import { AgentText } from '../components/text/AgentText'
import { ArgumentField } from './ArgumentField'
import { editDraft, type Form } from './drafts'
import { Name } from './Name'
import { fieldValue } from './typed'

type Props = { view: ConversationView; form: Form; bot: BotView; command: Command; onSend(text: string): void }

export function ArgumentForm({ view, form, bot, command, onSend }: Props) {
  const element = useRef<HTMLFormElement>(null)
  const { args } = command
  const inputs = args.map((argument, index) => fieldValue(argument, form.values[index]))
  const built = buildInvocation(command, inputs)
  const problems = built.ok ? [] : built.error
  const edit = (change: Partial<Form>): void => editDraft(view.id, { form: { ...form, ...change } })
  const cancel = (): void => editDraft(view.id, { form: null })
  const control = (name?: string): HTMLElement | null | undefined =>
    element.current?.querySelector(name ? `[data-argument="${name}"]` : '[type=submit]')

  const focusFirst = useEffectEvent(() => (control(form.problems[0]?.argument ?? args[0]?.name) ?? control())?.focus())
  useEffect(() => focusFirst(), [])

  function point(shown: ArgumentProblem[]): void {
    edit({ problems: shown })
    control(shown[0]?.argument)?.focus()
  }
  const submit = (): void => (built.ok ? onSend(built.value) : point(problems))

  function onKeyDown(event: KeyboardEvent): void {
    if (event.defaultPrevented || event.nativeEvent.isComposing) return
    const index = args.findIndex(({ name }) => control(name) === event.target)
    const own = problems.filter(({ argument }) => argument === args[index]?.name)
    const isEnter = event.key === 'Enter' && !event.shiftKey
    const stepsBack = event.key === 'Backspace' && index >= 0 && !form.values[index]
    if (!stepsBack && !(isEnter && index >= 0)) return
    event.preventDefault()
    if (event.repeat) return
    if (stepsBack && index > 0) control(args[index - 1]?.name)?.focus()
    else if (stepsBack) void (inputs.every((input) => input === undefined) && cancel())
    else if (event.ctrlKey || event.metaKey || index === args.length - 1) submit()
    else if (own.length > 0) point(own)
    else control(args[index + 1]?.name)?.focus()
  }

  /** It runs before the field's own Escape, which would only drop the focus. An open list closes first. */
  function cancelOnEscape(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || event.nativeEvent.isComposing) return
    if (event.target instanceof Element && event.target.ariaExpanded === 'true') return
    event.preventDefault()
    cancel()
  }

  return (
    <form
      ref={element}
      className="chat-form card"
      aria-label={`/${command.name}`}
      onKeyDown={onKeyDown}
      onKeyDownCapture={cancelOnEscape}
      onSubmit={(event) => {
        event.preventDefault()
        submit()
      }}
    >
      <p>
        <code>
          <strong>/{command.name}</strong>
        </code>{' '}
        to <Name person={bot} />
        {command.description && (
          <span className="muted">
            {' · '}
            <AgentText text={command.description} />
          </span>
        )}
      </p>
      <div className="chat-fields">
        {args.map((argument, index) => (
          <ArgumentField
            key={argument.name}
            argument={argument}
            isLast={index === args.length - 1}
            people={view.people}
            value={form.values[index] ?? ''}
            error={spellOut(form.problems.find((problem) => problem.argument === argument.name)?.reason ?? '') || null}
            onChange={(value) =>
              edit({
                values: args.map((_, at) => (at === index ? value : (form.values[at] ?? ''))),
                problems: form.problems.filter((problem) => problem.argument !== argument.name),
              })
            }
          />
        ))}
      </div>
      <div className="chat-actions">
        <span className="muted small truncate">
          {built.ok ? <AgentText text={built.value} /> : 'Enter moves on · Ctrl+Enter sends'}
        </span>
        <Button onClick={cancel}>Cancel</Button>
        <Button type="submit" variant="primary">
          Send
        </Button>
      </div>
    </form>
  )
}
