import { useEffect, useEffectEvent, useRef, type KeyboardEvent } from 'react'
import { buildInvocation, type ArgumentProblem, type Command } from '../../shared/protocol/commands'
import type { BotView, ConversationView } from '../../shared/api/chat'
import { spellOut } from '../../shared/review/text/hidden'
import { Button } from '../components/Button'
import { KeyLegend } from '../components/Key'
import { AgentText } from '../components/text/AgentText'
import { ArgumentField } from './ArgumentField'
import { editUnsent, type Form } from './unsent'
import { Name } from './Name'
import { fieldValue } from './typed'

type Props = { view: ConversationView; form: Form; bot: BotView; command: Command; onSend(text: string): void }

export function ArgumentForm({ view, form, bot, command, onSend }: Props) {
  const element = useRef<HTMLFormElement>(null)
  const { args } = command
  const inputs = args.map((argument, index) => fieldValue(argument, form.values[index]))
  const built = buildInvocation(command, inputs)
  const problems = built.ok ? [] : built.error
  const edit = (change: Partial<Form>): void => editUnsent(view.id, { form: { ...form, ...change } })
  const cancel = (): void => editUnsent(view.id, { form: null })
  const control = (name?: string): HTMLElement | null | undefined => {
    if (!name) return element.current?.querySelector('[type=submit]')
    const field = element.current?.querySelectorAll('.field')[args.findIndex((argument) => argument.name === name)]
    return field?.querySelector('input, textarea, button')
  }

  const focusFirst = useEffectEvent(() => (control(form.problems[0]?.argument ?? args[0]?.name) ?? control())?.focus())
  useEffect(() => focusFirst(), [])

  function point(shown: ArgumentProblem[]): void {
    edit({ problems: shown })
    control(shown[0]?.argument)?.focus()
  }
  const submit = (): void => (built.ok ? onSend(built.value) : point(problems))

  /** Enter, Backspace and Escape move through the form, unless a list is open and needs them. */
  function onKeyDown(event: KeyboardEvent): void {
    const { target } = event
    if (event.nativeEvent.isComposing || !(target instanceof Element) || !element.current?.contains(target)) return
    const isModified = event.ctrlKey || event.metaKey
    if (target.ariaExpanded === 'true' && !isModified) return
    const index = args.findIndex(({ name }) => control(name) === target)
    const own = problems.filter(({ argument }) => argument === args[index]?.name)
    const isEnter = event.key === 'Enter' && !event.shiftKey
    const stepsBack = event.key === 'Backspace' && index >= 0 && !form.values[index]
    const opensList =
      isEnter && !isModified && target.ariaHasPopup === 'listbox' && target.matches('button') && own.length > 0
    if (opensList || !(stepsBack || (isEnter && index >= 0) || event.key === 'Escape')) return
    event.preventDefault()
    event.stopPropagation()
    if (event.repeat) return
    if (event.key === 'Escape') cancel()
    else if (stepsBack && index > 0) control(args[index - 1]?.name)?.focus()
    else if (stepsBack) void (inputs.every((input) => input === undefined) && cancel())
    else if (isModified || index === args.length - 1) submit()
    else if (own.length > 0) point(own)
    else control(args[index + 1]?.name)?.focus()
  }

  return (
    <form
      ref={element}
      className="chat-form card"
      aria-label={`/${command.name}`}
      onKeyDownCapture={onKeyDown}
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
          {built.ok ? (
            <AgentText text={built.value} />
          ) : (
            <KeyLegend meanings={{ Enter: 'next field', 'Mod+Enter': 'send' }} />
          )}
        </span>
        <Button onClick={cancel}>Cancel</Button>
        <Button type="submit" variant="primary">
          Send
        </Button>
      </div>
    </form>
  )
}
