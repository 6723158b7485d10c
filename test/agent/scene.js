import { onTestFinished, vi } from 'vitest'
import { createAgent } from '../../agent/index'
import { encodeInvite } from '../../shared/protocol/control/invite'
import { sealNote } from '../../shared/protocol/control/notes'
import { openReport } from '../../shared/protocol/control/report'
import { newestFirst } from '../../shared/protocol/events/event'
import { newFolder } from '../cli/command'
import { newAgent, newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'

/** `sdk` is the agent's SDK. `restart` gives another, as a new process with the same journal would have. */
export async function scene(relayOptions) {
  const relay = await startTestRelay(relayOptions)
  const seat = agentOn(relay)
  const { owner, agent } = seat
  const eventOf = ({ eventId }) => relay.stored(44300).find(({ id }) => id === eventId)
  async function decide(draft, verdict, more) {
    const answer = agent.answer(eventOf(draft), verdict, more)
    await relay.publish(owner, answer)
    return answer
  }
  return { ...seat, relay, eventOf, decide }
}

export const ADA = { displayName: 'Ada', systemPrompt: 'Tend the orchard.' }
export const model = (name) => ({ agentName: 'Ada', model: name })

export const eventually = (check) => vi.waitFor(check, { timeout: 30_000 })

/** Timers of about a minute fire at once, for the rest of the test. Gives the function that moves the clock on. */
export function hurryMinutes() {
  const start = setTimeout
  const hurried = (act, ms, ...rest) => start(act, ms > 59_000 && ms <= 60_000 ? 20 : ms, ...rest)
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now(), shouldAdvanceTime: true })
  vi.stubGlobal('setTimeout', hurried)
  onTestFinished(() => void vi.unstubAllGlobals().useRealTimers())
  return (seconds) => vi.setSystemTime(Date.now() + seconds * 1000)
}

export const inviteFor = ({ secretKey, authTag }, relay, name = 'Ada') =>
  encodeInvite({ relay, name, secretKey, authTag })

export const revocationOf = ({ pubkey, owner }) => sealNote({ fact: 'revoked', agent: pubkey, order: 1 }, owner)

/** The newest report that these events hold, as the owner reads it. */
export function reportIn(events, { pubkey, owner, key }) {
  const [event] = events.filter((each) => each.kind === 30078 && each.pubkey === pubkey).sort(newestFirst)
  return event && { ...openReport(event, owner.pubkey, key).value, event }
}

/** An agent on a relay that the test has started itself, with a new process for each call of `restart`. */
export function agentOn({ url }, agent = newAgent(newOwner())) {
  const warnings = []
  const options = { relay: url, secretKey: agent.secretKey, authTag: agent.authTag, stateDir: newFolder() }
  const restart = (changes) => createAgent({ ...options, onWarning: (text) => warnings.push(text), ...changes })
  return { owner: agent.owner, agent, warnings, stateDir: options.stateDir, sdk: restart(), restart }
}
