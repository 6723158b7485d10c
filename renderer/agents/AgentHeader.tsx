import { Ban, Bell, BellOff, History, KeyRound, Pencil, Plug, TextCursorInput, Ticket } from 'lucide-react'
import { useState } from 'react'
import type { AgentDetail } from '../../shared/api/agents'
import { messageOf } from '../../shared/protocol/base/result'
import { Button } from '../components/Button'
import { Menu } from '../components/Menu'
import { Npub } from '../components/Npub'
import { DetailHeader } from '../components/panes'
import { AgentText } from '../components/text/AgentText'
import { fullDate } from '../components/time'
import { showToast } from '../components/Toast'
import { useIntent } from '../components/useIntent'
import { useShortcuts } from '../shortcuts/shortcuts'
import { bridge } from '../state/bridge'
import { openDialog } from '../state/dialogs'
import { navigate } from '../state/navigation'
import { InviteDialog } from './InviteDialog'
import type { PageActions } from './page-state'
import { RevokeDialog } from './RevokeDialog'
import { canChange, nameOf } from './wording'

export function AgentHeader({ agent, actions }: { agent: AgentDetail; actions: PageActions }) {
  const { pubkey, name, muted, addedAt, origin } = agent
  const [dialog, setDialog] = useState<'invite' | 'revoke' | 'replace' | null>(null)
  const isActive = canChange(agent)
  const hasInvite = isActive && agent.hasInvite

  const edit = (): void => actions.start({ is: 'edit', setting: 'systemPrompt' })
  const showInvite = (): void => setDialog('invite')
  const revoke = (): void => setDialog('revoke')
  const replace = (): void => setDialog('replace')
  const canReplace = pubkey !== '' && !agent.replacedBy
  const toggleMute = (): void =>
    void bridge.mute({ pubkey, muted: !muted }).catch((error: unknown) => showToast(messageOf(error), 'warning'))
  const others = [
    isActive && {
      label: 'Rename',
      icon: TextCursorInput,
      key: 'F2',
      shortcut: 'F2',
      run: () => actions.start({ is: 'edit', setting: 'displayName' }),
    },
    isActive && {
      label: muted ? 'Unmute' : 'Mute',
      icon: muted ? Bell : BellOff,
      key: 'm',
      shortcut: 'M',
      run: toggleMute,
    },
    pubkey !== '' && {
      label: 'Show in History',
      icon: History,
      key: 'h',
      shortcut: 'H',
      run: () => navigate({ screen: 'history', agent: pubkey }),
    },
    isActive &&
      !hasInvite && {
        label: 'Connect it with its own key',
        icon: Plug,
        run: () => openDialog({ name: 'add-agent', known: { pubkey, name } }),
      },
    isActive && { label: 'Replace key', icon: KeyRound, isDangerous: true, run: replace },
  ].filter((item) => item !== false)

  useIntent('show-invite', hasInvite ? showInvite : undefined)
  useShortcuts('Agent', [
    { key: 'e', label: 'Edit this agent', run: edit, disabled: !isActive },
    { key: 'i', label: 'Show this agent’s invite', run: showInvite, disabled: !hasInvite },
    { key: 'X', label: 'Revoke this agent', run: revoke, disabled: !isActive },
    ...others,
    { label: 'Replace key', run: replace, disabled: isActive || !canReplace },
  ])

  const meta = (
    <>
      {pubkey === '' ? 'A persona with no agent running it' : <Npub pubkey={pubkey} />}
      {addedAt !== null && ` · added on ${fullDate(addedAt)}`}
      {origin === 'buzz' && ' · managed in Buzz'}
      {muted && ' · muted'}
    </>
  )
  const onClose = (): void => setDialog(null)
  return (
    <DetailHeader title={<AgentText text={nameOf(agent)} isOneLine />} meta={meta}>
      {hasInvite && (
        <Button variant="primary" icon={Ticket} onClick={showInvite}>
          Show invite
        </Button>
      )}
      {isActive && (
        <Button icon={Pencil} onClick={edit}>
          Edit
        </Button>
      )}
      {isActive && (
        <Button icon={Ban} onClick={revoke}>
          Revoke
        </Button>
      )}
      {!isActive && canReplace && (
        <Button icon={KeyRound} onClick={replace}>
          Replace key
        </Button>
      )}
      {others.length > 0 && <Menu label="More agent actions" items={others} />}
      {dialog === 'invite' && <InviteDialog pubkey={pubkey} name={nameOf(agent)} onClose={onClose} />}
      {(dialog === 'revoke' || dialog === 'replace') && (
        <RevokeDialog agent={agent} replace={dialog === 'replace'} onClose={onClose} />
      )}
    </DetailHeader>
  )
}
