import { ipcMain, type WebFrameMain } from 'electron'
import type { Calls, Handlers } from '../../../shared/api/calls'
import { guards } from '../../../shared/api/guards'
import { messageOf } from '../../../shared/protocol/base/result'
import type { EngineCalls } from '../../engine/contract'
import { isAppUrl } from '../window/app-protocol'
import { log } from '../files/log'
import type { MainWindow } from '../window/window'
import { CALL_CHANNEL, HELLO_CHANNEL, TOPIC_CHANNEL, type CallReply, type Hello, type Update } from './channels'
import type { TopicBoard, TopicMessage } from './topics'

type MainCalls = Omit<Calls, keyof EngineCalls>
type Served = {
  window: MainWindow
  topics: TopicBoard
  handlers: Handlers<MainCalls>
  callEngine(name: keyof EngineCalls, args: never): Promise<unknown>
}

const asUpdate = ({ name, body, isPatch }: TopicMessage): Update => ({
  topic: name,
  json: JSON.stringify(body),
  isPatch,
})

const isCall = (name: unknown): name is keyof Calls => typeof name === 'string' && Object.hasOwn(guards, name)

/** The one door between the page and everything else. A call that has no handler here goes to the engine. */
export function serve({ window, topics, handlers, callEngine }: Served): void {
  const isOurPage = (frame: WebFrameMain | null): boolean =>
    frame !== null && frame === window.current?.webContents.mainFrame && isAppUrl(frame.url)
  const isMainCall = (name: keyof Calls): name is keyof MainCalls => Object.hasOwn(handlers, name)
  let listeningWindow: MainWindow['current']

  function refuse(what: string): CallReply {
    log(`Refused ${what}`)
    return { error: `Refused ${what}` }
  }

  function deliver(message: TopicMessage): void {
    if (!window.current || window.current !== listeningWindow) return
    window.current.webContents.send(TOPIC_CHANNEL, asUpdate(message))
    // A place to go to is news once: a later window must not go there again.
    topics.forget('navigate')
  }

  ipcMain.on(HELLO_CHANNEL, (event) => {
    if (!isOurPage(event.senderFrame)) return void (event.returnValue = { calls: [], updates: [] } satisfies Hello)
    listeningWindow = window.current
    event.returnValue = { calls: Object.keys(guards), updates: topics.soFar().map(asUpdate) } satisfies Hello
    topics.forget('navigate')
  })

  ipcMain.handle(CALL_CHANNEL, async (event, name: unknown, raw: unknown): Promise<CallReply> => {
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
