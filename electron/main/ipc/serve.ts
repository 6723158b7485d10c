import { ipcMain, type WebFrameMain } from 'electron'
import type { Calls, Handlers } from '../../../shared/api/calls'
import { messageOf } from '../../../shared/protocol/base/result'
import { chatGuards } from '../../../shared/api/guards/chat'
import type { EngineCalls } from '../../engine/contract'
import { historyGuards } from '../../../shared/api/guards/history'
import { isAppUrl } from '../window/app-protocol'
import { log } from '../files/log'
import type { MainWindow } from '../window/window'
import { CALL_CHANNEL, HELLO_CHANNEL, TOPIC_CHANNEL, type Answer, type Hello } from './channels'
import { inboxGuards } from '../../../shared/api/guards/inbox'
import { sessionGuards } from '../../../shared/api/guards/session'
import type { Guards } from '../../../shared/api/guards/shapes'
import type { TopicBoard } from './topics'

type MainCalls = Omit<Calls, keyof EngineCalls>
type Served = {
  window: MainWindow
  topics: TopicBoard
  handlers: Handlers<MainCalls>
  callEngine(name: keyof EngineCalls, args: never): Promise<unknown>
}

const guards: Guards<Calls> = { ...sessionGuards, ...inboxGuards, ...historyGuards, ...chatGuards }

const isCall = (name: unknown): name is keyof Calls => typeof name === 'string' && Object.hasOwn(guards, name)

/** The one door between the page and everything else. A call that has no handler here goes to the engine. */
export function serve({ window, topics, handlers, callEngine }: Served): void {
  const isOurPage = (frame: WebFrameMain | null): boolean =>
    frame !== null && frame === window.current?.webContents.mainFrame && isAppUrl(frame.url)
  const isMainCall = (name: keyof Calls): name is keyof MainCalls => Object.hasOwn(handlers, name)
  let listeningWindow: MainWindow['current']

  function refuse(what: string): Answer {
    log(`Refused ${what}`)
    return { error: `Refused ${what}` }
  }

  function deliver(name: string, value: unknown): void {
    if (!window.current || window.current !== listeningWindow) return
    window.current.webContents.send(TOPIC_CHANNEL, name, JSON.stringify(value))
    // A place to go to is news once: a later window must not go there again.
    topics.forget('navigate')
  }

  ipcMain.on(HELLO_CHANNEL, (event) => {
    if (!isOurPage(event.senderFrame)) return void (event.returnValue = { calls: [], topics: [] } satisfies Hello)
    listeningWindow = window.current
    const soFar: Hello['topics'] = topics.entries().map(([name, value]) => [name, JSON.stringify(value)])
    event.returnValue = { calls: Object.keys(guards), topics: soFar } satisfies Hello
    topics.forget('navigate')
  })

  ipcMain.handle(CALL_CHANNEL, async (event, name: unknown, raw: unknown): Promise<Answer> => {
    if (!isOurPage(event.senderFrame)) return refuse('a call from another page')
    if (!isCall(name)) return refuse('an unknown call')
    const checked = guards[name].safeParse(raw)
    if (!checked.success) return refuse(`${name}: its arguments are malformed`)
    // The guard has just shown that these are the arguments of this very call.
    const args = checked.data as never
    try {
      return { result: await (isMainCall(name) ? handlers[name](args) : callEngine(name, args)) }
    } catch (error) {
      log(`${name} failed`)
      return { error: messageOf(error) }
    }
  })

  topics.listen(deliver)
}
