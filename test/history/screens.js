// What the tests of the Agents and History screens share.
import { expect } from 'vitest'

/** Takes a screenshot, and checks that axe finds nothing and that the page does not scroll sideways. */
export async function look(app, name) {
  await app.screenshot(name)
  expect(await app.accessibilityProblems()).toEqual([])
  expect(await app.page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth)).toBe(true)
}

export const agentPage = (app) => app.page.getByRole('region', { name: 'Agent', exact: true })
export const agentRows = (app) => app.page.getByRole('listbox', { name: 'Agents' }).getByRole('option')
export const versionRows = (app) => app.page.getByRole('listbox', { name: 'Versions' }).getByRole('option')
export const stateOf = (app) => app.page.getByRole('status', { name: 'Agent state' }).innerText()
export const textbox = (app, name) => app.page.getByRole('textbox', { name, exact: true })
export const showTab = (app, name) => agentPage(app).getByRole('tab', { name }).click()
export const clipboardOf = (app) => app.electron.evaluate(({ clipboard }) => clipboard.readText())

export async function openAgent(app, name) {
  await app.link('Agents').click()
  await agentRows(app).filter({ hasText: name }).first().click()
  await agentPage(app).getByRole('heading', { name }).waitFor()
}

export async function pickFromMenu(app, menu, item) {
  await app.button(menu).click()
  await app.page.getByRole('menuitem', { name: item }).click()
}

export async function pickOption(app, select, option) {
  await app.page.getByRole('button', { name: new RegExp(`${select}$`) }).click()
  await app.page.getByRole('option', { name: option, exact: true }).click()
}

/** Types a day into a date field, in whatever order the field has its parts. */
export async function typeDay(app, label, at) {
  const date = new Date(at * 1000)
  for (const [part, value] of Object.entries({
    month: date.getMonth() + 1,
    day: date.getDate(),
    year: date.getFullYear(),
  }))
    await app.page.getByRole('spinbutton', { name: new RegExp(`^${part}.*${label}`) }).pressSequentially(String(value))
}
