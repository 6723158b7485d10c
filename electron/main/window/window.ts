import { join } from 'node:path'
import { app, BrowserWindow, nativeTheme, screen, type Rectangle } from 'electron'
import * as z from 'zod/mini'
import { PAGE_URL } from './app-protocol'
import { bundlePath, resourcePath } from '../files/bundle'
import { log } from '../files/log'
import { StoredFile } from '../files/stored-file'

const DEFAULT_SIZE = { width: 1280, height: 800 }
const MIN_SIZE = { minWidth: 720, minHeight: 480 }
/** A page that is hidden or broken never draws, and that must not keep drafts from arriving. */
const DRAW_WITHIN_MS = 3000
/** A page that crashes again this soon after a reload would only go on crashing. */
const CRASH_LOOP_MS = 5000

const placeShape = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }),
  maximized: z.boolean(),
})

/** Moves and shrinks the bounds onto the nearest display, since the one they were saved on may be gone. */
function onScreen(bounds: Rectangle): Rectangle {
  const area = screen.getDisplayMatching(bounds).workArea
  const width = Math.min(bounds.width, area.width)
  const height = Math.min(bounds.height, area.height)
  const x = Math.max(area.x, Math.min(bounds.x, area.x + area.width - width))
  const y = Math.max(area.y, Math.min(bounds.y, area.y + area.height - height))
  return { x, y, width, height }
}

/** The one window. Closing it ends its process, and with it every decrypted draft that the page held. */
export class MainWindow {
  readonly #place: StoredFile<z.infer<typeof placeShape>>
  readonly #drawn = Promise.withResolvers<void>()
  #current?: BrowserWindow
  #crashedAt = 0

  constructor(folder: string) {
    this.#place = new StoredFile(join(folder, 'window.json'), 1, placeShape)
  }

  get current(): BrowserWindow | undefined {
    return this.#current?.isDestroyed() ? undefined : this.#current
  }

  /** Settles when the launch's first screen is on the display. Whatever would delay that screen waits for this. */
  get drawn(): Promise<void> {
    return this.#drawn.promise
  }

  markDrawn(): void {
    this.#drawn.resolve()
  }

  show(): void {
    if (!this.current) return void (this.#current = this.#create())
    if (this.current.isMinimized()) this.current.restore()
    this.current.show()
  }

  #create(): BrowserWindow {
    const stored = this.#place.read()
    const place = stored.ok ? stored.value : null
    const window = new BrowserWindow({
      ...(place ? onScreen(place.bounds) : DEFAULT_SIZE),
      ...MIN_SIZE,
      title: app.name,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#18181c' : '#ffffff',
      webPreferences: {
        preload: bundlePath('preload.cjs'),
        contextIsolation: true,
        sandbox: true,
        nodeIntegration: false,
        spellcheck: false,
        webgl: false,
        devTools: !app.isPackaged,
      },
    })
    // The load fails only when the window is closed first, or the page crashes, which is handled below.
    window.loadURL(PAGE_URL).catch(() => log('The page did not finish loading'))
    if (place?.maximized) window.maximize()
    setTimeout(() => this.markDrawn(), DRAW_WITHIN_MS)
    // Decoding the icon can wait. macOS takes it from the app's bundle.
    if (process.platform !== 'darwin') void this.drawn.then(() => this.current?.setIcon(resourcePath('icon.png')))

    window.on('close', () => {
      if (stored.ok || stored.error.kind === 'damaged')
        this.#place.write({ bounds: window.getNormalBounds(), maximized: window.isMaximized() })
    })
    window.webContents.on('render-process-gone', (_event, { reason }) => {
      log(`The page's process ended: ${reason}`)
      const isLooping = Date.now() - this.#crashedAt < CRASH_LOOP_MS
      this.#crashedAt = Date.now()
      setImmediate(() => (isLooping ? this.current?.close() : this.current?.reload()))
    })
    return window
  }
}
