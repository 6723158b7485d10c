import { Copy, LoaderCircle } from 'lucide-react'
import { useLayoutEffect, useRef, useState } from 'react'
import { isLoopbackHost } from '../../shared/protocol/events/relay-url'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { CopyBlock } from '../components/CopyBlock'
import { Dialog } from '../components/Dialog'
import { TextField } from '../components/fields'
import { Icon } from '../components/Icon'
import { Select } from '../components/Select'
import { AgentText } from '../components/text/AgentText'
import { useCopy } from '../components/useCopy'
import { useCall } from '../state/useCall'
import './dialogs.css'

type Props = { pubkey: string; name: string; onClose(): void }
type InviteProps = { invite: string; relay: string; relays: string[]; isStale: boolean; onRelay(url: string): void }

function Invite({ invite, relay, relays, isStale, onRelay }: InviteProps) {
  const { isCopied, copy } = useCopy(invite)
  return (
    <>
      {relays.length > 1 && (
        <Select
          label="Relay that it will use"
          options={relays.map((value) => ({ value, label: value }))}
          value={relay}
          onChange={onRelay}
        />
      )}
      <p>Run this where the agent works, and paste the invite when it asks.</p>
      <CopyBlock label="the command" text="countersign join" />
      <div className="invite-field">
        <TextField
          label="Invite"
          readOnly
          value={invite}
          onChange={() => {}}
          onFocus={(event) => event.target.select()}
        />
        <Button
          variant="primary"
          autoFocus
          icon={isCopied ? 'check' : Copy}
          aria-live="polite"
          onClick={() => isStale || copy()}
        >
          {isCopied ? 'Copied' : 'Copy invite'}
        </Button>
      </div>
      <p className="muted small">
        The invite holds the agent’s secret key, so keep it out of chats and tickets. Countersign erases its copy once
        the agent has joined.
        {isLoopbackHost(new URL(relay).hostname) &&
          ' It names a relay on this computer, so the agent must run here too.'}
      </p>
      <p className="invite-waiting muted" role="status">
        <Icon name={LoaderCircle} /> Waiting for the agent to join. You can close this, and find the invite on its page.
      </p>
    </>
  )
}

function Joined() {
  return (
    <>
      <Banner tone="success" role="status" title="It has joined.">
        Its drafts will appear in your inbox.
      </Banner>
      <p>To have each edit to its instructions wait for your signature, run this in its project:</p>
      <CopyBlock label="the watch command" text="countersign watch AGENTS.md" />
    </>
  )
}

/** Shows an agent's invite, until the agent reports that it has joined. */
export function InviteDialog({ pubkey, name, onClose }: Props) {
  const [relay, setRelay] = useState<string>()
  const agent = useCall('agent', { key: pubkey }).value
  const { value: answer, error, isStale } = useCall('invite', { agent: pubkey, relay })
  const hasJoined = Boolean(agent?.seenAt)
  const invite = !hasJoined && answer?.ok ? answer.value : undefined
  const problem = error ?? (answer?.ok === false && answer.error)

  // The focus must never be left on what has just gone, or Escape would not reach the dialog.
  const close = useRef<HTMLButtonElement>(null)
  const hasInvite = invite !== undefined
  useLayoutEffect(() => {
    if (!hasInvite) close.current?.focus()
  }, [hasInvite])

  const done = (
    <Button ref={close} variant={hasJoined ? 'primary' : 'default'} onClick={onClose}>
      {hasJoined ? 'Done' : 'Close'}
    </Button>
  )
  return (
    <Dialog title={<AgentText text={`Connect ${name}`} isOneLine />} actions={done} onClose={onClose}>
      {invite && (
        <Invite {...invite} relays={agent?.relays.map(({ url }) => url) ?? []} isStale={isStale} onRelay={setRelay} />
      )}
      {hasJoined ? <Joined /> : problem && <Banner tone="warning">{problem}</Banner>}
    </Dialog>
  )
}
