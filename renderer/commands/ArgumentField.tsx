import { useMemo } from 'react'
import { parseValue, type Argument } from '../../shared/protocol/commands'
import type { Person } from '../../shared/api/inbox'
import { npubOf, parsePublicKey, shortNpub } from '../../shared/protocol/events/keys'
import { spellOut } from '../../shared/review/text/hidden'
import { ComboBox } from '../components/ComboBox'
import { TextArea, TextField } from '../components/fields'
import { Select } from '../components/Select'
import { AgentText } from '../components/text/AgentText'
import { nameOf } from './Name'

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
  return { label, description: description && <AgentText text={description} />, value, error, onChange }
}

function ListField(props: Props) {
  const { argument, value } = props
  const choices = [...new Set(argument.choices ?? ['true', 'false'])].map((each) => ({
    value: each,
    label: spellOut(each),
  }))
  const parsed = parseValue(argument, value)
  const none = argument.required ? null : ''
  const options = argument.required ? choices : [{ value: '', label: 'Leave out' }, ...choices]
  return <Select {...shared(props)} options={options} value={parsed.ok ? String(parsed.value) : none} />
}

function UserField(props: Props) {
  const { people, value } = props
  const options = useMemo(
    () =>
      people.map((person) => ({
        value: npubOf(person.pubkey),
        label: spellOut(nameOf(person)),
        description: shortNpub(person.pubkey),
      })),
    [people],
  )
  const key = parsePublicKey(value)
  const chosen = key.ok ? people.find(({ pubkey }) => pubkey === key.value) : undefined
  return (
    <ComboBox
      {...shared(props)}
      {...(chosen && { description: <AgentText text={nameOf(chosen)} /> })}
      className="chat-wide"
      allowsCustomValue
      options={options}
      placeholder="A name, or npub1…"
    />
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
