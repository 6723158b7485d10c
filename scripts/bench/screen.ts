// Times are taken inside the window, so that Playwright's round trips stay out of them.
import type { ConsoleWindow } from '../../test/support/console-window.js'

/** Some element that matches `selector` has text that matches `text`. */
export type Sight = { selector: string; text: RegExp }
/** By the system's clock: the last key or click before a sight, and the end of the frame that drew it. */
type Sighting = { inputAt: number; paintedAt: number }

const PATIENCE_MS = Number(process.env.BENCH_PATIENCE_MS ?? 120_000)

export const sight = (selector: string, text: RegExp | string = ''): Sight => ({ selector, text: new RegExp(text) })
export const queueRow = (text = ''): Sight => sight('[aria-label="Pending drafts"] [role=option]', text)
export const title = (pending: number): Sight => sight('title', pending > 0 ? `^\\(${pending}\\)` : '^Countersign$')
export const REVIEW = '[aria-label="Draft review"]'
export const FINAL_REVIEW = sight(REVIEW, /^(?!.*history is still being checked)/s)
export const UNDO = sight('.decision-toasts button', 'Undo')
export const canDecide = (verb: string): Sight => sight('.decision-bar button[aria-disabled=false]', `^${verb}`)
export const UP_TO_DATE = sight('[role=status][aria-label=Sync]', 'Up to date')

/** Starts watching for all of the sights to hold at once. The function that it gives waits for that. */
export async function watchFor({ page }: ConsoleWindow, ...sights: Sight[]): Promise<() => Promise<Sighting>> {
  const watch = await page.evaluateHandle(
    ({ sights, patience }) => ({
      sighting: new Promise<Sighting>((resolve, reject) => {
        let inputAt = NaN
        const listening = new AbortController()
        const noteInput = (event: Event): void => void (inputAt = Date.now() - (performance.now() - event.timeStamp))
        for (const type of ['keydown', 'click'])
          addEventListener(type, noteInput, { capture: true, signal: listening.signal })
        const isSeen = ({ selector, text }: Sight): boolean =>
          [...document.querySelectorAll(selector)].some((element) => text.test(element.textContent))
        const giveUp = setTimeout(
          () => reject(new Error(`Never saw ${Object.values(sights.find((one) => !isSeen(one)) ?? {}).join(' ')}`)),
          patience,
        )

        function look(): void {
          if (!sights.every(isSeen)) return
          observer.disconnect()
          listening.abort()
          clearTimeout(giveUp)
          // A task queued from an animation frame runs once that frame has been painted.
          requestAnimationFrame(() => setTimeout(() => resolve({ inputAt, paintedAt: Date.now() })))
        }
        const observer = new MutationObserver(look)
        observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true })
        look()
      }),
    }),
    { sights, patience: PATIENCE_MS },
  )
  return () => watch.evaluate(({ sighting }) => sighting).finally(() => watch.dispose())
}

export const waitFor = async (app: ConsoleWindow, ...sights: Sight[]): Promise<Sighting> =>
  (await watchFor(app, ...sights))()

/** From the last key or click of `act` until the sights are painted. */
export async function responseTime(
  app: ConsoleWindow,
  act: () => Promise<unknown>,
  ...sights: Sight[]
): Promise<number> {
  const seen = await watchFor(app, ...sights)
  await act()
  const { inputAt, paintedAt } = await seen()
  if (Number.isNaN(inputAt)) throw new Error(`${sights[0]?.selector} was there before the input.`)
  return paintedAt - inputAt
}

export const press = (app: ConsoleWindow, key: string) => (): Promise<void> => app.page.keyboard.press(key)
export const click = (app: ConsoleWindow, name: string) => (): Promise<void> => app.button(name).click()
export const goTo = (app: ConsoleWindow, screen: string) => (): Promise<void> => app.link(screen).click()

/** Starts noting the window's tasks of over 50 ms. The function that it gives lists their lengths. */
export async function watchLongTasks({ page }: ConsoleWindow): Promise<() => Promise<number[]>> {
  const lengths = await page.evaluateHandle(() => {
    const found: number[] = []
    new PerformanceObserver((list) => found.push(...list.getEntries().map(({ duration }) => duration))).observe({
      type: 'longtask',
    })
    return found
  })
  return () => lengths.jsonValue()
}
