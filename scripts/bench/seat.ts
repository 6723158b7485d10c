import { createAgent, type Agent, type Draft } from '../../agent'
import { scratchFolder } from '../../test/support/desktop.js'
import { Author, connect } from '../samples/author'
import type { Fleet } from './fleet'
import { COMMAND, HOST_NODE, run } from './processes'
import { whole } from './report'

/** One of a fleet's agents, with a journal of its own or with none. */
export function seatOf(fleet: Fleet, index: number) {
  const { keys, firstRequestId } = fleet.agents[index]!
  const options = { relay: fleet.relayUrl, secretKey: keys.secretKey, authTag: keys.authTag }
  const stateDir = scratchFolder()
  const agent = createAgent({ ...options, stateDir })
  const env = { ...agent.variables(), COUNTERSIGN_STATE_DIR: stateDir }
  return {
    keys,
    firstRequestId,
    size: `${whole(fleet.shape.drafts / fleet.shape.agents)} drafts of one agent`,
    agent,
    env,
    newcomer: (): Agent => createAgent({ ...options, stateDir: false }),
    command: (args: string[], folder = stateDir): Promise<string> =>
      run(HOST_NODE, [COMMAND, ...args], { ...env, COUNTERSIGN_STATE_DIR: folder }),
    /** Answering every draft that was sent here leaves the fleet's queue as it was. */
    async decline({ eventId, createdAt, requestId }: Draft): Promise<void> {
      const owner = await connect(fleet.relayUrl, fleet.owner)
      const draft = { event: { id: eventId, created_at: createdAt }, requestId }
      await owner.publish(new Author(fleet.owner, keys).answer(draft, 'declined')).finally(() => owner.close())
    },
  }
}
