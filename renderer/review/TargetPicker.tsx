import type { Review } from '../../shared/api/inbox'
import { nameKey } from '../../shared/protocol/drafts/fields'
import { Npub } from '../components/Npub'
import { RadioGroup } from '../components/RadioGroup'
import { AgentText } from '../components/text/AgentText'
import type { UpdateWork } from './saved-work'
import type { Work } from './work'

type Props = { review: Review; work: Work; update: UpdateWork }

function AmongNamesakes({ review, work, update }: Props) {
  const options = review.candidates.map(({ key, name, pubkey, detail }) => ({
    value: key,
    label: <AgentText text={name ?? review.name} isOneLine />,
    description: (
      <>
        {pubkey !== '' && (
          <>
            <Npub pubkey={pubkey} /> ·{' '}
          </>
        )}
        <AgentText text={detail} isOneLine />
      </>
    ),
  }))
  return (
    <div className="card card-body">
      <RadioGroup
        label="Which agent does this draft mean?"
        options={options}
        value={work.target ?? null}
        onChange={(target) => update((latest) => ({ ...latest, target }))}
      />
    </div>
  )
}

function NewOrReplacement({ review, work, update }: Props) {
  const sender = <AgentText text={review.sender.name ?? 'the sender'} isOneLine />
  const options = [
    { value: 'new', label: 'Make a new agent', description: <>It gets its own invite, and {sender} stays as it is.</> },
    {
      value: 'replace',
      label: <>Replace {sender}</>,
      description: 'It takes this name and prompt, and keeps its key.',
    },
  ]
  return (
    <div className="card card-body">
      <RadioGroup
        label="What should accepting do?"
        options={options}
        value={work.replacesSender ? 'replace' : 'new'}
        onChange={(choice) => update((latest) => ({ ...latest, replacesSender: choice === 'replace' || undefined }))}
      />
    </div>
  )
}

/** Asks which agent accepting would change, where the draft leaves that open. */
export function TargetPicker(props: Props) {
  const { candidates, creates, name, sender } = props.review
  if (candidates.length > 0) return <AmongNamesakes {...props} />
  // Under the sender's own name, a create can only mean the sender.
  const isOwnName =
    creates === 'replacement' && !props.work.replacesSender && nameKey(name) === nameKey(sender.name ?? name)
  return creates === null || isOwnName ? null : <NewOrReplacement {...props} />
}
