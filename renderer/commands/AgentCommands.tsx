import { SquareSlash } from 'lucide-react'
import { usageLine, type Command } from '../../shared/protocol/commands'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { EmptyState } from '../components/EmptyState'
import { RelativeTime } from '../components/RelativeTime'
import { AgentText } from '../components/text/AgentText'
import { TextDiff } from '../components/text/TextDiff'
import { navigate } from '../state/navigation'
import { useCall } from '../state/useCall'
import { Signature } from './CommandMenu'
import { openForm } from './unsent'
import './commands.css'

/** Every field of a manifest, as text to compare. */
const describe = (commands: readonly Command[]): string =>
  commands
    .flatMap((command) => [
      `${usageLine(command)}  ${command.description}`,
      ...command.args
        .filter(({ description, choices }) => description || choices)
        .map(
          ({ name, description, choices }) => `    ${name}: ${description} ${choices ? `(${choices.join(', ')})` : ''}`,
        ),
    ])
    .join('\n')

export function AgentCommands({ agent }: { agent: string }) {
  const stored = useCall('agentManifest', { agent, isFresh: false })
  const fresh = useCall('agentManifest', { agent, isFresh: true })
  const { value, error, isStale } = fresh.isStale ? stored : fresh
  if (error) return <Banner tone="danger">The commands could not be read. {error}</Banner>
  if (!value || isStale || (!value.bot && fresh.isStale)) return <p className="muted">Looking for commands…</p>
  const { bot, changedAt, previous, problem } = value

  function open(command?: Command): void {
    if (command) openForm(agent, agent, command)
    navigate({ screen: 'commands', agent })
  }

  if (!bot && !problem)
    return (
      <EmptyState
        icon={SquareSlash}
        title="No commands"
        actions={<Button onClick={() => open()}>Open the conversation</Button>}
      >
        An agent that runs a bot lists its commands here, such as /deploy. You can still send this one a message.
      </EmptyState>
    )
  return (
    <div className="stack">
      {problem && (
        <Banner tone="warning" title="This may be out of date.">
          <AgentText text={problem} />
        </Banner>
      )}
      {bot && bot.commands.length > 0 && (
        <ul className="card chat-manifest">
          {bot.commands.map((command) => (
            <li key={command.name}>
              <div>
                <Signature command={command} />
                <p className="muted small">
                  <AgentText text={command.description} />
                </p>
              </div>
              <Button size="small" aria-label={`Use /${command.name}`} onClick={() => open(command)}>
                Use
              </Button>
            </li>
          ))}
        </ul>
      )}
      <p className="muted">
        {!bot?.commands.length && 'No commands were found. '}
        {bot?.hidden.map((name) => `/${name} needs a newer Countersign. `)}
        {changedAt !== null && !previous && (
          <>
            Published <RelativeTime at={changedAt} />, with no change seen since.{' '}
          </>
        )}
        <Button variant="link" onClick={() => open()}>
          Open the conversation
        </Button>
      </p>
      {bot && previous && changedAt !== null && (
        <TextDiff
          label="Last change"
          before={describe(previous)}
          after={describe(bot.commands)}
          caption={<RelativeTime at={changedAt} />}
        />
      )}
    </div>
  )
}
