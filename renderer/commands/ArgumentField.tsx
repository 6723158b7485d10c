import { useState, type KeyboardEvent } from 'react'
import { parseValue, type Argument } from '../../shared/protocol/commands'
import type { Person } from '../../shared/api/inbox'
import { npubOf, parsePublicKey } from '../../shared/protocol/events/keys'
import { spellOut } from '../../shared/review/text/hidden'
import { Select, TextArea, TextField } from '../components/fields'
import { AgentText } from '../components/text/AgentText'
import { Name, nameOf } from './Name'
import { useHighlight } from './useHighlight'

const MOST_SUGGESTIONS = 6

type Props = {
  argument: Argument
  isLast: boolean
  people: Person[]
  value: string
  error: string | null
  onChange(value: string): void
}

function shared({ argument, value, error, onChange }: Props) {
  const { name, required, description } = argument
  const label = required ? name : `${name} (optional)`
  const note = description && <AgentText text={description} />
  return { label, 'data-argument': name, 'aria-required': required, description: note, value, error, onChange }
}

function ListField(props: Props) {
  const { argument, value } = props
  const options = [...new Set(argument.choices ?? ['true', 'false'])]
  const parsed = parseValue(argument, value)
  return (
    <Select {...shared(props)} value={parsed.ok ? String(parsed.value) : ''}>
      <option value="">{argument.required ? 'Choose…' : 'Leave out'}</option>
      {options.map((option) => (
        <option key={option} value={option}>
          {spellOut(option)}
        </option>
      ))}
    </Select>
  )
}

function UserField(props: Props) {
  const { people, value, onChange } = props
  const [isOpen, setOpen] = useState(false)
  const key = parsePublicKey(value)
  const query = value.trim().replace(/^@/, '').toLowerCase()
  const matches = (person: Person): boolean =>
    query.startsWith('npub1')
      ? npubOf(person.pubkey).startsWith(query)
      : (person.name ?? '').toLowerCase().includes(query)
  const found = isOpen && !key.ok ? people.filter(matches).slice(0, MOST_SUGGESTIONS) : []
  const suggestions = found.map((person) => ({ ...person, key: person.pubkey }))
  // With nothing typed nobody is highlighted, so Enter can skip an optional field.
  const highlight = useHighlight(suggestions, query, query === '' ? undefined : suggestions[0])
  const pick = ({ pubkey }: Person): void => onChange(npubOf(pubkey))
  const chosen = key.ok ? people.find(({ pubkey }) => pubkey === key.value) : undefined

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || highlight.move(event) || suggestions.length === 0) return
    const { active } = highlight
    if (active && (event.key === 'Enter' || (event.key === 'Tab' && !event.shiftKey))) pick(active)
    else if (event.key === 'Escape') setOpen(false)
    else return
    if (event.key !== 'Tab') event.preventDefault()
  }

  return (
    <div className="chat-wide">
      <TextField
        {...shared(props)}
        {...(chosen && { description: <AgentText text={nameOf(chosen)} /> })}
        {...highlight.fieldProps}
        role="combobox"
        aria-expanded={suggestions.length > 0}
        placeholder="A name, or npub1…"
        onFocus={() => setOpen(true)}
        onInput={() => setOpen(true)}
        onBlur={() => setOpen(false)}
        onKeyDown={onKeyDown}
      />
      {suggestions.length > 0 && (
        <div className="chat-popup" id={highlight.listId} role="listbox" aria-label="People">
          {suggestions.map((person) => (
            <div key={person.key} {...highlight.optionProps(person, pick)}>
              <span>
                <Name person={person} />
              </span>
            </div>
          ))}
        </div>
      )}
    </div>
  )
}

/** Number fields drop no keystroke: "1,5" without its comma would be a valid and wrong 15. */
export function ArgumentField(props: Props) {
  const { type } = props.argument
  if (type === 'choice' || type === 'bool') return <ListField {...props} />
  if (type === 'user') return <UserField {...props} />
  if (type === 'int') return <TextField {...shared(props)} inputMode="numeric" placeholder="A whole number" />
  if (type === 'number') return <TextField {...shared(props)} inputMode="decimal" placeholder="A number" />
  return <TextArea {...shared(props)} rows={1} className={props.isLast ? 'chat-wide' : undefined} />
}
