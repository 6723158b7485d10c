import { createAgent } from '../../agent/index'
import { newFolder } from '../cli/command'
import { newAgent, newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'

/** `sdk` is the agent's SDK. `restart` gives another, as a new process with the same journal would have. */
export async function scene(relayOptions) {
  const relay = await startTestRelay(relayOptions)
  const owner = newOwner()
  const agent = newAgent(owner)
  const warnings = []
  const options = { relay: relay.url, secretKey: agent.secretKey, authTag: agent.authTag, stateDir: newFolder() }
  const restart = (changes) => createAgent({ ...options, onWarning: (text) => warnings.push(text), ...changes })
  const eventOf = ({ eventId }) => relay.stored(44300).find(({ id }) => id === eventId)
  async function decide(draft, verdict, more) {
    const answer = agent.answer(eventOf(draft), verdict, more)
    await relay.publish(owner, answer)
    return answer
  }
  return { relay, owner, agent, warnings, stateDir: options.stateDir, sdk: restart(), restart, eventOf, decide }
}

export const ADA = { displayName: 'Ada', systemPrompt: 'Tend the orchard.' }
export const model = (name) => ({ agentName: 'Ada', model: name })
