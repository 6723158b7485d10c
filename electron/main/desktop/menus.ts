import { Menu, type BrowserWindow, type MenuItemConstructorOptions as Item } from 'electron'
import { SCREEN_TITLES, SCREENS, type Screen } from '../../../shared/api/session'

export type MenuActions = { go(screen: Screen): void; quit(): void; copyDiagnostics(): void }

const separator: Item = { type: 'separator' }

export function setApplicationMenu({ go, quit, copyDiagnostics }: MenuActions): void {
  const settings: Item = { id: 'settings', label: 'Settings', accelerator: 'CmdOrCtrl+,', click: () => go('settings') }
  // The `quit` role would skip the question about unsent decisions.
  const quitItem: Item = { id: 'quit', label: 'Quit Countersign', accelerator: 'CmdOrCtrl+Q', click: () => quit() }
  const about: Item = { role: 'about' }
  const screens = SCREENS.filter((screen) => screen !== 'settings').map((screen, index): Item => ({
    id: screen,
    label: SCREEN_TITLES[screen],
    accelerator: `CmdOrCtrl+${index + 1}`,
    click: () => go(screen),
  }))
  const zoom: Item[] = [
    { id: 'zoom-in', role: 'zoomIn' },
    // The role's own shortcut needs Shift on most keyboards.
    { role: 'zoomIn', accelerator: 'CmdOrCtrl+=', visible: false },
    { role: 'zoomOut' },
    { role: 'resetZoom' },
  ]
  const isMac = process.platform === 'darwin'
  const first: Item[] = isMac
    ? [
        {
          role: 'appMenu',
          submenu: [about, settings, separator, { role: 'hide' }, { role: 'hideOthers' }, separator, quitItem],
        },
        { role: 'fileMenu' },
      ]
    : [{ label: '&File', submenu: [settings, separator, { role: 'close', label: 'Close Window' }, quitItem] }]
  const diagnostics: Item = { label: 'Copy Diagnostics', click: () => copyDiagnostics() }

  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...first,
      { role: 'editMenu' },
      { label: '&View', submenu: [...screens, separator, ...zoom, separator, { role: 'togglefullscreen' }] },
      ...(isMac ? [{ role: 'windowMenu' } satisfies Item] : []),
      { role: 'help', submenu: isMac ? [diagnostics] : [diagnostics, about] },
    ]),
  )
}

/** Electron has no context menu of its own, and people paste keys with the mouse. */
export function addContextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_event, { isEditable, selectionText, editFlags }) => {
    const copy: Item = { role: 'copy', enabled: editFlags.canCopy }
    const editing: Item[] = [{ role: 'cut', enabled: editFlags.canCut }, copy, { role: 'paste' }, { role: 'selectAll' }]
    if (isEditable || selectionText) Menu.buildFromTemplate(isEditable ? editing : [copy]).popup({ window })
  })
}
