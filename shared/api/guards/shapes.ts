import * as z from 'zod/mini'
import { isSettingKey, type SettingKey } from '../../protocol/drafts/request'
import type { ArgsOf } from '../calls'

/** One schema for each call of a map. A call without one does not compile. */
export type Guards<Map> = { [Name in keyof Map]: z.ZodMiniType<ArgsOf<Map[Name]>> }

export const noArgs = z.strictObject({})
export const hex64 = z.string().check(z.regex(/^[0-9a-f]{64}$/))

/** Far past every limit that the owner is told about, so that those get their own messages. */
export const typedText = z.string().check(z.maxLength(1_000_000))
export const shortText = z.string().check(z.maxLength(10_000))
export const listOf = <Item extends z.ZodMiniType>(item: Item): z.ZodMiniArray<Item> =>
  z.array(item).check(z.maxLength(100_000))
export const settingKey = shortText.check(z.refine(isSettingKey)) as z.ZodMiniType<SettingKey, SettingKey>
