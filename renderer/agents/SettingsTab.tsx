import type { AgentDetail } from '../../shared/api/agents'
import { counted } from '../../shared/protocol/base/text'
import type { Person } from '../../shared/review/agents/people'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { AgentText } from '../components/text/AgentText'
import { PersonName } from '../components/text/PersonName'
import { SettingChange } from '../components/setting/SettingChange'
import { settingList } from '../components/setting/list'
import { settingTitle } from '../components/setting/names'
import { navigate } from '../state/navigation'
import { CopyButton } from '../components/CopyBlock'
import { showTab, type PageActions } from './page-state'
import { canChange, describeFiles, signedWhen } from './wording'

type Props = { agent: AgentDetail; actions: PageActions }

function StateAdvice({ agent: { state, hasInvite, replacedBy, pubkey } }: Pick<Props, 'agent'>) {
  if (state === 'revoked') {
    const successor = replacedBy && (
      <Button size="small" onClick={() => navigate({ screen: 'agents', agent: replacedBy })}>
        Show the new key
      </Button>
    )
    return (
      <Banner actions={successor}>
        This key’s drafts are set aside, and it gets no more changes. Its history stays.
      </Banner>
    )
  }
  if (state === 'behind')
    return (
      <p className="muted small">
        It has not read your latest change. It does so the next time it reads its settings, or at once while{' '}
        <code>countersign watch</code> is running.
      </p>
    )
  if (state !== 'never-seen' || pubkey === '') return null
  return hasInvite ? (
    <Banner>
      It has not joined yet. Run <code>countersign join</code> on its computer, and paste its invite.
    </Banner>
  ) : (
    <p className="muted small">
      It has not reported what it runs. An agent does that when it reads its settings with Countersign 0.2 or later.
    </p>
  )
}

function PendingDrafts({ agent: { pendingDrafts, state } }: Pick<Props, 'agent'>) {
  const [first] = pendingDrafts
  if (!first || state === 'revoked') return null
  const review = (
    <Button size="small" onClick={() => navigate({ screen: 'inbox', draftId: first.id })}>
      Review
    </Button>
  )
  return (
    <Banner title={`${counted(pendingDrafts.length, 'pending draft')}:`} actions={review}>
      <AgentText text={settingList([...new Set(pendingDrafts.flatMap(({ keys }) => keys))])} isOneLine />
    </Banner>
  )
}

function People({ title, people }: { title: string; people: Person[] }) {
  if (people.length === 0) return null
  return (
    <div>
      <dt>{title}</dt>
      <dd className="cluster">
        {people.map((person) => (
          <PersonName key={person.pubkey} person={person} />
        ))}
      </dd>
    </div>
  )
}

function Prompt({ agent, actions }: Props) {
  const prompt = agent.settings.systemPrompt
  if (prompt?.value)
    return (
      <SettingChange
        setting="systemPrompt"
        before={undefined}
        after={prompt.value}
        caption={signedWhen(prompt.source)}
        actions={<CopyButton text={prompt.value} />}
        hasShortcuts
      />
    )
  return (
    <div className="card card-body cluster">
      <span className="muted agent-grow">
        {agent.unknown.includes('systemPrompt')
          ? 'Its prompt is unknown: a draft that you accepted is on none of your relays.'
          : 'You have signed no prompt for it.'}
        {canChange(agent) && ' If it runs one, enter that, so that drafts show what they change.'}
      </span>
      {canChange(agent) && (
        <Button size="small" onClick={actions.enterPrompt}>
          Enter its prompt
        </Button>
      )}
    </div>
  )
}

/** The model and access are among the figures above it, and the name is the page's title. */
export function SettingsTab({ agent, actions }: Props) {
  const rows = (['runtime', 'provider'] as const).filter((field) => agent.settings[field]?.value)
  return (
    <>
      <StateAdvice agent={agent} />
      <PendingDrafts agent={agent} />
      {rows.length + agent.files.length + agent.allowlist.length + agent.sharesPersonaWith.length > 0 && (
        <dl className="card agent-facts">
          {agent.files.length > 0 && (
            <div>
              <dt>Files</dt>
              <dd>
                <Button variant="link" onClick={() => showTab('Files')}>
                  <AgentText text={describeFiles(agent.files)} isOneLine />
                </Button>
              </dd>
            </div>
          )}
          {rows.map((field) => (
            <div key={field}>
              <dt>{settingTitle(field)}</dt>
              <dd>
                <AgentText text={agent.settings[field]?.value ?? ''} isOneLine />
              </dd>
            </div>
          ))}
          <People title="Allowlist" people={agent.allowlist} />
          <People title="Shares its persona with" people={agent.sharesPersonaWith} />
        </dl>
      )}
      <Prompt agent={agent} actions={actions} />
    </>
  )
}
