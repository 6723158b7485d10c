import type { Review, Trust } from '../../shared/api/inbox'
import { addAgent } from '../agents/add-agent'
import { Button } from '../components/Button'
import { Icon } from '../components/Icon'
import { PersonName } from '../components/PersonName'
import { RelativeTime } from '../components/RelativeTime'
import { AgentText } from '../components/text/AgentText'
import { fullTime } from '../components/time'
import { channelLabel, fieldLabels } from '../inbox/wording'
import { useShortcuts } from '../shortcuts/shortcuts'
import { bridge } from '../state/bridge'
import { listed } from './wording'

const TRUST: Record<Trust, string> = {
  attested: 'attested by you',
  relay: 'vouched for by the relay only',
  unverified: 'not attested by you',
}

function Title({ review: { action, name, sender, target, changes } }: { review: Review }) {
  const subject = <AgentText text={name} />
  if (action === 'create') return <>{subject} asks to be set up as an agent</>
  const fields = listed(fieldLabels(changes.map((change) => change.field)))
  if (target?.pubkey === sender.pubkey)
    return (
      <>
        {subject} asks to change its {fields}
      </>
    )
  return (
    <>
      <AgentText text={sender.name ?? 'An agent'} /> asks to change the {fields} of {subject}
    </>
  )
}

export function ReviewHeader({ review }: { review: Review }) {
  const { sender, target, channel, sentAt, expiresAt } = review
  const toggleMute = (): void => void bridge.mute({ pubkey: sender.pubkey, muted: !sender.muted })
  useShortcuts('Review', [{ key: 'm', label: 'Mute or unmute the sender', run: toggleMute }])

  return (
    <header className="review-header">
      <h2 className="title">
        <Title review={review} />
      </h2>
      <div className="cluster">
        {sender.trust !== 'attested' && (
          <Button size="small" onClick={() => addAgent(sender)}>
            Add as agent
          </Button>
        )}
        <Button
          size="small"
          variant="quiet"
          shortcut="M"
          title="A muted sender's drafts go last in the list, and raise no notification"
          onClick={toggleMute}
        >
          {sender.muted ? 'Unmute' : 'Mute'}
        </Button>
      </div>
      <p>
        From <PersonName person={sender} /> ·{' '}
        <span className="review-trust" data-trust={sender.trust}>
          <Icon name={sender.trust === 'attested' ? 'check' : 'warning'} /> {TRUST[sender.trust]}
        </span>{' '}
        · <AgentText text={channelLabel(channel)} /> · sent <RelativeTime at={sentAt} />
        {expiresAt !== null && ` · expires ${fullTime(expiresAt)}`}
      </p>
      {target && target.pubkey !== sender.pubkey && (
        <p>
          For <PersonName person={target} />
          {target.detail && (
            <>
              {' '}
              · <AgentText text={target.detail} />
            </>
          )}
        </p>
      )}
    </header>
  )
}
