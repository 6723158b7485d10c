import { command, startBot, type Bot, type BotOptions } from '../../agent/bot'

type DemoBot = Pick<BotOptions, 'secretKey' | 'owner' | 'authTag' | 'stateFolder'> & { relayUrl: string }

/** A bot with an argument of every type. It acts on nothing outside its own memory. */
export function startDemoBot({ relayUrl, ...options }: DemoBot): Promise<Bot> {
  const live = { staging: 'v2.4.0', production: 'v2.3.1' }
  const traffic = { staging: 100, production: 100 }
  const environment = {
    name: 'environment',
    type: 'choice',
    description: 'Where it runs',
    choices: ['staging', 'production'],
    required: true,
  } as const

  const commands = [
    command({
      name: 'status',
      description: 'Show what is running where',
      run: () => environment.choices.map((name) => `${name}: ${live[name]}, ${traffic[name]}% of traffic`).join('\n'),
    }),
    command({
      name: 'deploy',
      description: 'Roll out a version',
      args: [
        environment,
        { name: 'version', type: 'string', description: 'A tag, such as v2.5.0', required: true },
        { name: 'dry-run', type: 'bool', description: 'Only say what would happen' },
      ],
      run({ environment, version, 'dry-run': isDryRun }) {
        const change = `${environment} from ${live[environment]} to ${version}`
        if (isDryRun) return `This would take ${change}.`
        live[environment] = version
        return `Took ${change}.`
      },
    }),
    command({
      name: 'traffic',
      description: 'Send a share of requests to the newest version',
      args: [environment, { name: 'percent', type: 'number', description: 'From 0 to 100', required: true }],
      run({ environment, percent }) {
        if (percent < 0 || percent > 100) return 'The share runs from 0 to 100.'
        traffic[environment] = percent
        return `${live[environment]} now gets ${percent}% of ${environment}.`
      },
    }),
    command({
      name: 'assign',
      description: 'Ask someone to review a pull request',
      args: [
        { name: 'number', type: 'int', description: 'The pull request', required: true },
        { name: 'reviewer', type: 'user', description: 'Who should look at it', required: true },
        { name: 'note', type: 'string', description: 'What to look for' },
      ],
      run: ({ number, reviewer, note }) => `Assigned #${number} to ${reviewer}${note ? `: ${note}` : '.'}`,
    }),
  ]
  return startBot({ ...options, relay: relayUrl, commands })
}
