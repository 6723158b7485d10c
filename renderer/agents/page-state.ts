import { create } from 'zustand'
import type { ChangeRequest } from '../../shared/api/agents'
import type { SettingKey } from '../../shared/protocol/drafts/request'

export const TABS = ['Settings', 'Files', 'Versions', 'Blame', 'Commands'] as const
export type Tab = (typeof TABS)[number]

/** The tab outlasts the page, so that going down the list compares agents like for like. */
export const useTab = create<{ tab: Tab }>(() => ({ tab: 'Settings' }))
export const showTab = (tab: Tab): void => useTab.setState({ tab })

/** What takes the page's place until it is signed or left. `setting` is the file, or the field that gets the focus. */
export type Task = { is: 'edit'; setting: SettingKey } | ({ is: 'sign' } & WrittenChange)

/** `untouched` are the settings that a restore leaves as they are, since the old version has no value for them. */
export type WrittenChange = { title: string; change: ChangeRequest; untouched?: SettingKey[] }

/** What a tab can ask of its page. */
export type PageActions = {
  start(task: Task): void
  enterPrompt(): void
}
