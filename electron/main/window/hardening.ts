import { app, session } from 'electron'

/** Must run before the app is ready. The engine's sockets are Node's, so Chromium needs no network at all. */
export function confineChromium(): void {
  // The older spelling, ~NOTFOUND, is now a valid host name, which Chromium would go and look up.
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ^NOTFOUND')
  app.commandLine.appendSwitch('no-proxy-server')
  app.commandLine.appendSwitch('disable-background-networking')
  // A process of its own would cost memory to isolate a network service that never sees a remote byte.
  app.commandLine.appendSwitch('enable-features', 'NetworkServiceInProcess2')
  // There are no cookies to encrypt, so Chromium has no reason to ask the keychain for a key of its own.
  app.commandLine.appendSwitch('password-store', 'basic')
  app.commandLine.appendSwitch('use-mock-keychain')

  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-navigate', (event) => event.preventDefault())
    contents.on('will-frame-navigate', (event) => event.preventDefault())
    contents.on('will-attach-webview', (event) => event.preventDefault())
    contents.setWindowOpenHandler(() => ({ action: 'deny' }))
    // WebRTC is outside the reach of the content security policy.
    contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp')
  })
}

export function confineSession(): void {
  const { defaultSession } = session
  defaultSession.setPermissionRequestHandler((_contents, _permission, grant) => grant(false))
  defaultSession.setPermissionCheckHandler(() => false)
  defaultSession.setSpellCheckerEnabled(false)
  // With a language listed, the spellchecker downloads its dictionary even while it is off.
  defaultSession.setSpellCheckerLanguages([])
  defaultSession.on('will-download', (event) => event.preventDefault())
}
