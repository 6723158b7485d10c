import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { App, scratchFolder } from '../support/app.js'
import { newAgent, newOwner } from '../support/people.js'
import { startTestRelay } from '../support/relay.js'

const PAGE = 'app://countersign/index.html'
const netLog = join(scratchFolder(), 'net-log.json')
const app = new App({ args: [`--log-net-log=${netLog}`] })

/** Everything below is aimed at this loopback server, which must never hear of it. */
const contacts = []
const tcp = createServer((socket) => contacts.push('tcp') && socket.destroy())
let relay, target

beforeAll(async () => {
  await once(tcp.listen(0, '127.0.0.1'), 'listening')
  target = `127.0.0.1:${tcp.address().port}`
  const agent = newAgent(newOwner())
  relay = await startTestRelay({ keep: true })
  await relay.publish(agent, agent.profile('Keeper'), agent.create('Ada'))
  await app.launch()
  await app.firstRun(agent.owner, relay.url)
  await app.settled(1)
})

afterAll(async () => {
  await app.dispose()
  await relay?.dispose()
  tcp.close()
})

test('the page is sandboxed, and has named calls but no Node', async () => {
  const preferences = await app.electron.evaluate(({ webContents }) =>
    webContents.getAllWebContents()[0].getLastWebPreferences(),
  )
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, webSecurity: true })
  expect(preferences).toMatchObject({ nodeIntegration: false, webviewTag: false, allowRunningInsecureContent: false })
  const globals = await app.page.evaluate(() => ['require', 'process', 'Buffer'].filter((name) => name in window))
  expect(globals).toEqual([])
  const names = await app.page.evaluate(() => Object.keys(window.countersign))
  expect(names).toContain('decide')
  for (const hidden of ['open', 'close', 'setRelays', 'writeArchive', 'invoke']) expect(names).not.toContain(hidden)
  expect(await app.electron.evaluate(({ session }) => session.defaultSession.isSpellCheckerEnabled())).toBe(false)
})

test('malformed calls are refused, and decide nothing', async () => {
  const outcomes = await app.page.evaluate(async (id) => {
    const calls = { ...window.countersign }
    delete calls.watch
    const draft = { id, basis: (await calls.review({ id })).basis, older: [] }
    const decision = { verdict: 'declined', reason: '', confirmed: false, drafts: [draft] }
    const attempts = [
      ...Object.keys(calls).flatMap((name) => [undefined, null, 'text', [], { extra: 1 }].map((bad) => [name, bad])),
      ['decide', { ...decision, verdict: 'maybe' }],
      ['decide', { ...decision, confirmed: 'yes' }],
      ['decide', { ...decision, reason: 'x'.repeat(1_000_001) }],
      ['decide', { ...decision, drafts: [{ ...draft, id: draft.id.slice(1) }] }],
      ['decide', { ...decision, drafts: [{ ...draft, edits: { agentName: 'Bo' } }] }],
      ['saveBackup', { passphrase: 'long enough to pass', path: 'elsewhere.txt' }],
      ['undo', { batch: NaN }],
    ]
    const outcome = (name, args) =>
      calls[name](args).then(
        () => `${name} took ${JSON.stringify(args)}`,
        (error) => error.message,
      )
    return Promise.all(attempts.map(([name, args]) => outcome(name, args)))
  }, relay.stored(44300)[0].id)
  expect(outcomes.length).toBeGreaterThan(100)
  expect(outcomes.filter((outcome) => !outcome.startsWith('Refused'))).toEqual([])
  await app.settled(1)
})

test('a second page, even with our own address and preload, is given no calls', async () => {
  const names = await app.electron.evaluate(async ({ app, BrowserWindow }, url) => {
    const preload = `${app.getAppPath()}/dist/electron/preload.cjs`
    const other = new BrowserWindow({ show: false, webPreferences: { preload } })
    await other.loadURL(url)
    return other.webContents.executeJavaScript('Object.keys(window.countersign)').finally(() => other.destroy())
  }, PAGE)
  expect(names).toEqual(['watch'])
})

test('the page runs no inline script and gets no permission', async () => {
  const results = await app.page.evaluate(async () => {
    document.head.append(Object.assign(document.createElement('script'), { textContent: 'window.didRun = true' }))
    const states = ['geolocation', 'camera', 'clipboard-read', 'notifications'].map(
      async (name) => (await navigator.permissions.query({ name })).state,
    )
    return [window.didRun ?? false, await Notification.requestPermission(), ...(await Promise.all(states))]
  })
  expect(results).toEqual([false, ...Array(5).fill('denied')])
})

test('only the bundle is served, under a strict policy', async () => {
  const outside = ['../electron/main.cjs', '..%2f..%2fscripts/build.js', '%2e%2e%5cagent/index.js', 'absent.js']
  const urls = [PAGE, 'app://other/index.html', ...outside.map((path) => `app://countersign/${path}`)]
  const [page, ...others] = await app.electron.evaluate(async ({ net }, all) => {
    const responses = await Promise.all(all.map((url) => net.fetch(url)))
    return responses.map(({ status, headers }) => ({ status, policy: headers.get('content-security-policy') }))
  }, urls)
  expect(page.policy).toMatch(/^default-src 'none'; script-src 'self';/)
  expect(page.policy).not.toMatch(/unsafe|\*|data:|http/)
  expect(others.map(({ status }) => status)).toEqual(Array(5).fill(404))
})

test('the bundled fonts load under that policy', async () => {
  const states = await app.page.evaluate(async () => {
    await Promise.allSettled([...document.fonts].map((font) => font.load()))
    return [...document.fonts].map(({ status }) => status)
  })
  expect([...new Set(states)]).toEqual(['loaded'])
})

test('the page cannot reach the network', async () => {
  const loaded = await app.page.evaluate(async (target) => {
    const url = `http://${target}/`
    const settles = (source, success) =>
      new Promise((resolve) => {
        source.addEventListener(success, () => resolve(true))
        source.addEventListener('error', () => resolve(false))
      })
    const add = (tag, properties) => document.head.appendChild(Object.assign(document.createElement(tag), properties))
    for (const rel of ['preconnect', 'prefetch']) add('link', { rel, href: url })
    navigator.sendBeacon(url)

    return Promise.all([
      fetch(url, { mode: 'no-cors' }).then(Boolean, () => false),
      settles(new WebSocket(`ws://${target}`), 'open'),
      settles(add('img', { src: url }), 'load'),
      settles(add('script', { src: url }), 'load'),
      settles(add('link', { rel: 'stylesheet', href: url }), 'load'),
    ])
  }, target)
  expect(loaded).toEqual(Array(5).fill(false))
  // Starting WebRTC would make Chromium look up its route to a public address, so only the policy is checked.
  const policy = await app.electron.evaluate(({ webContents }) =>
    webContents.getAllWebContents()[0].getWebRTCIPHandlingPolicy(),
  )
  expect(policy).toBe('disable_non_proxied_udp')
  expect(contacts).toEqual([])
})

test('the page cannot navigate or open a window', async () => {
  const url = `http://${target}/`
  expect(await app.page.evaluate((to) => window.open(to), url)).toBe(null)
  const navigations = await app.electron.evaluate(async ({ webContents }, to) => {
    const [contents] = webContents.getAllWebContents()
    const prevented = []
    for (const address of [to, 'app://countersign/main.css']) {
      const asked = new Promise((resolve) => contents.once('will-frame-navigate', resolve))
      void contents.executeJavaScript(`location.href = ${JSON.stringify(address)}`)
      prevented.push((await asked).defaultPrevented)
    }
    return { prevented, urls: webContents.getAllWebContents().map((each) => each.getURL()) }
  }, url)
  expect(navigations).toEqual({ prevented: [true, true], urls: [PAGE] })
  expect(contacts).toEqual([])
})

test('Chromium itself can connect nowhere, and has asked for nothing of its own', async () => {
  const fetched = await app.electron.evaluate(
    ({ net }, url) => net.fetch(url).then(Boolean, String),
    `http://${target}`,
  )
  expect(fetched).toContain('ERR_NAME_NOT_RESOLVED')
  await app.quit()
  const addresses = [...readFileSync(netLog, 'utf8').matchAll(/"(?:url|address)":"([^"]+)"/g)].map(([, text]) => text)
  expect(addresses).toContain(`http://${target}/`)
  expect(addresses.filter((text) => !text.includes(target))).toEqual([])
  expect(contacts).toEqual([])
})
