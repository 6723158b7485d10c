import { BadgeCheck, Bell, BellOff, Bot, History, UserPlus } from 'lucide-react'
import { Fragment, type ReactNode } from 'react'
import type { Change, Review, Trust } from '../../shared/api/inbox'
import { labelOf } from '../../shared/protocol/drafts/request'
import { listed } from '../../shared/review/drafts/wording'
import { Button } from '../components/Button'
import { Icon } from '../components/Icon'
import { Menu } from '../components/Menu'
import { Npub } from '../components/Npub'
import { DetailHeader } from '../components/panes'
import { RelativeTime } from '../components/RelativeTime'
import { AgentText } from '../components/text/AgentText'
import { PersonName } from '../components/text/PersonName'
import { fullTime } from '../components/time'
import { retractIfProse } from '../decisions/typing-guard'
import { hintFor, useShortcuts } from '../shortcuts/shortcuts'
import { bridge } from '../state/bridge'
import { openDialog } from '../state/dialogs'
import { navigate } from '../state/navigation'
import { splitPath } from '../components/setting/names'
import { channelLabel, promptFirst } from './wording'

const TRUST: Record<Trust, string> = {
  attested: 'Your agent',
  relay: 'Not added by you',
  unverified: 'Unknown sender',
  revoked: 'Revoked key',
}

const fileVerb = ({ sent, isNew }: Change): string => (sent === null ? 'delete' : isNew ? 'add' : 'change')

/** Each name is isolated, so that none can reorder the words around it. */
function titleOf({ action, name, sender, target, changes, creates }: Review): ReactNode[] {
  const isolated = (text: string): ReactNode => <AgentText text={text} isOneLine />
  const [subject, asker] = [isolated(name), isolated(sender.name ?? 'An agent')]
  const settings = listed(promptFirst(changes).map(({ key }) => labelOf(key)))
  switch (action) {
    case 'create':
      if (creates === 'new-agent') return [asker, ' asks for a new agent, ', subject]
      if (creates === 'replacement') return [asker, ' asks to be set up afresh as ', subject]
      return [subject, ' asks to be set up as your agent']
    case 'update':
      if (target?.pubkey === sender.pubkey) return [subject, ` asks to change its ${settings}`]
      return [asker, ` asks to change the ${settings} of `, subject]
    case 'file':
      return [subject, ` asks to ${changes.map(fileVerb).join('')} `, isolated(splitPath(settings).name)]
  }
}

function versionNote({ versions: { current, base }, state, changes }: Review): string | null {
  // A Buzz record, or an acceptance that is not sent yet, has no number. The change itself then names its source.
  const isNumbered = changes.every((change) => !change.current || change.current.source.from === 'draft')
  if (state !== 'pending' || current === 0 || !isNumbered) return null
  if (base === null) return `compared with version ${current}`
  return `based on version ${base}, ${base === current ? 'the current one' : `and the current one is ${current}`}`
}

const joined = (parts: ReactNode[], separator: string): ReactNode =>
  parts.filter(Boolean).map((part, index) => (
    <Fragment key={index}>
      {index > 0 && separator}
      {part}
    </Fragment>
  ))

function Facts({ review }: { review: Review }) {
  const { sender, target, sentAt, expiresAt } = review
  const channel = channelLabel(review.channel)
  const facts = [
    <span className="review-trust" data-trust={sender.trust}>
      <Icon name={sender.trust === 'attested' ? BadgeCheck : 'warning'} /> {TRUST[sender.trust]}
    </span>,
    <Npub pubkey={sender.pubkey} />,
    sender.muted && 'muted',
    target && target.pubkey !== sender.pubkey && (
      <>
        for <PersonName person={target} />
      </>
    ),
    channel && <AgentText text={channel} isOneLine />,
    <RelativeTime at={sentAt} />,
    expiresAt !== null && `expires ${fullTime(expiresAt)}`,
    versionNote(review),
  ]
  return joined(facts, ' · ')
}

export function ReviewHeader({ review }: { review: Review }) {
  const { sender, target } = review
  const setMuted = (muted: boolean): void => void bridge.mute({ pubkey: sender.pubkey, muted })
  function toggleMute(): void {
    retractIfProse({ takeBack: () => setMuted(sender.muted) })
    setMuted(!sender.muted)
  }
  const agent = target?.key ?? sender.pubkey
  const isStranger = sender.trust === 'relay' || sender.trust === 'unverified'
  const addSender = (): void => openDialog({ name: 'add-agent', known: sender })
  const actions = [
    {
      key: 'g',
      label: 'Go to the agent',
      icon: Bot,
      disabled: isStranger,
      run: () => navigate({ screen: 'agents', agent }),
    },
    { key: 'H', label: 'See its history', icon: History, run: () => navigate({ screen: 'history', agent }) },
    {
      key: 'm',
      label: sender.muted ? 'Unmute the sender' : 'Mute the sender',
      icon: sender.muted ? Bell : BellOff,
      run: toggleMute,
    },
  ]
  useShortcuts('Review', [
    ...actions,
    { key: 'N', label: 'Add the sender as an agent', disabled: !isStranger, run: addSender },
  ])

  return (
    <DetailHeader title={joined(titleOf(review), '')} meta={<Facts review={review} />}>
      {isStranger && (
        <Button size="small" icon={UserPlus} onClick={addSender}>
          Add as agent
        </Button>
      )}
      <Menu
        label="More actions"
        items={actions.map(({ key, ...action }) => ({
          ...action,
          shortcut: hintFor(key).replace(/.$/, key.toUpperCase()),
        }))}
      />
    </DetailHeader>
  )
}
