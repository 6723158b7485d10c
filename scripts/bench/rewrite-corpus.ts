// Prompts made from a small grammar, and rewrites of them whose true changes are known. One seed gives one rewrite.
import { wordsOf } from '../../shared/review/text/words'

export type Language = 'English' | 'Hebrew' | 'Chinese'
export type Rewrite = {
  language: Language
  before: string
  after: string
  /** Words that were really removed or added. Moving and re-wrapping change none. */
  changedWords: number
  dropped: string[]
  isRearranged: boolean
}

/** A unit is a list item or a paragraph, as its sentences, each as its phrases. */
type Section = { title: string; isList: boolean; units: string[][][] }
type Grammar = { slots: string[][]; space: string; stop: string }

const slots = (...lists: string[]): string[][] => lists.map((list) => list.split('|'))

const GRAMMARS: Record<Language, Grammar> = {
  English: {
    space: ' ',
    stop: '.',
    slots: slots(
      'Always|Never|Do not|You must|You should|Try to|Remember to|If in doubt,|By default,|Where you can,|Take care to|You may',
      'review|delete|publish|summarise|rename|approve|forward|translate|reopen|sign|export|merge|restart|quote|cancel|test|copy|close',
      'the|every|any|a|each|their|our',
      'failing|private|stale|signed|nightly|large|unread|billing|public|flaky|legacy|shared|pending|remote|broken|monthly',
      'branch|receipt|password|changelog|container|customer record|pull request|schema|log file|package|survey|calendar entry|token|snapshot|thread',
      'for the finance team|in production|on the staging host|with a short note|in plain language|through the gateway|from a new supplier|under your own name|in the main channel|by hand|as one commit|outside the sandbox',
      'before the weekly meeting|after the tests pass|unless the owner objects|when a customer asks|once it is a day old|while the freeze lasts|if the build is red|until someone replies|as soon as it arrives|during office hours',
    ),
  },
  Hebrew: {
    space: ' ',
    stop: '.',
    slots: slots(
      'תמיד יש|אסור|מומלץ|חובה|אפשר|כדאי|אין צורך|עליך',
      'לבדוק|למחוק|לפרסם|לסכם|לאשר|להעביר|לתרגם|לפתוח|לסגור|לשמור|לבטל|להעתיק',
      'את הקובץ|את הדוח|את החשבון|את המסמך|את המכתב|את החוזה|את הגיבוי|את היומן|את הטופס',
      'החדש|הישן|הפרטי|החתום|הגדול|האחרון|המשותף|הדחוף|החודשי',
      'עבור הצוות|בשרת הראשי|בשפה פשוטה|באופן ידני|בערוץ הכללי|עם הערה קצרה|בשם הלקוח',
      'לפני הישיבה|אחרי הבדיקות|בסוף היום|כאשר הלקוח מבקש|בשעות העבודה|פעם בשבוע|בתוך שעה',
    ),
  },
  Chinese: {
    space: '',
    stop: '。',
    slots: slots(
      '在会议之前，|测试通过以后，|每天下班时，|如果客户要求，|发布期间，|收到通知后，|每周一早上，',
      '请务必|绝对不要|你应该|尽量|记得|你可以|不必',
      '为财务部门|在生产环境中|用简单的语言|通过网关|亲自|在主频道里|以客户的名义',
      '检查|删除|发布|总结|批准|转发|翻译|关闭|保存|取消|复制|导出',
      '过期的|私人的|已签名的|最新的|共享的|紧急的|损坏的|未读的',
      '分支|发票|密码|合同|日志|备份|报告|订单|问卷',
    ),
  },
}

/** The minimal standard generator of Park and Miller. It gives a whole number below `limit`. */
function seededRandom(seed: number): (limit: number) => number {
  let state = (seed * 7919 + 13) % 2147483647
  return (limit) => (state = (state * 48271) % 2147483647) % limit
}

function wrap(text: string, width: number, indent: string, space: string): string {
  const lines = ['']
  for (const word of space ? text.split(space) : (text.match(/^- .|.[，。]?/gu) ?? [])) {
    const line = lines.at(-1)!
    if (line && line.length + word.length >= width) lines.push(indent + word)
    else lines[lines.length - 1] = line ? line + space + word : word
  }
  return lines.join('\n')
}

/** With `sectionCount`, every kind of change is made to a prompt of that size. */
export function rewrite(seed: number, language: Language, sectionCount?: number): Rewrite {
  const random = seededRandom(seed)
  const pick = <T>(list: readonly T[]): T => list[random(list.length)]!
  const some = <T>(least: number, most: number, make: (index: number) => T): T[] =>
    Array.from({ length: least + random(most - least + 1) }, (_, i) => make(i))
  const grammar = GRAMMARS[language]
  const newSentence = (): string[] => grammar.slots.map(pick)
  const spoken = (sentence: string[]): string => sentence.join(grammar.space) + grammar.stop
  const written = (sections: Section[], width: number): string =>
    sections
      .map(({ title, isList, units }) => {
        const texts = units.filter((unit) => unit.length > 0).map((unit) => unit.map(spoken).join(grammar.space))
        const lines = texts.map((text) =>
          wrap(isList ? `- ${text}` : text, grammar.space ? width : width / 2, isList ? '  ' : '', grammar.space),
        )
        return `## ${title}\n\n${lines.join(isList ? '\n' : '\n\n')}\n`
      })
      .join('\n')

  const old = some(sectionCount ?? 5, sectionCount ?? 14, (i): Section => {
    const isList = random(3) > 0
    const units = isList ? some(4, 10, () => some(1, 2, newSentence)) : some(1, 3, () => some(2, 5, newSentence))
    return { title: `${pick(grammar.slots[4]!)} ${i + 1}`, isList, units }
  })
  const next = structuredClone(old)
  const happens = (): boolean => sectionCount !== undefined || random(3) > 0
  const [reorders, rewraps, movesRules] = [happens(), happens(), happens() && happens()]
  const widths = [Infinity, 72, 80, 100]
  const oldWidth = pick(widths)
  const newWidth = rewraps ? pick(widths.filter((width) => width !== oldWidth)) : oldWidth

  // Each sentence is changed once at most, so that the changes add up.
  const untouched = next.flatMap(({ units }) => units.flatMap((unit) => unit.map((sentence) => ({ unit, sentence }))))
  const take = () => untouched.splice(random(untouched.length), 1)[0]!
  let changedWords = 0
  const counting = (text: string): string => {
    changedWords += wordsOf(text).length
    return text
  }
  const takenOut = some(1, 3, () => {
    const { unit, sentence } = take()
    return counting(spoken(unit.splice(unit.indexOf(sentence), 1)[0]!))
  })
  some(0, 8, () => {
    const [{ sentence }, slot] = [take(), random(grammar.slots.length)]
    const replaced = counting(sentence[slot]!)
    sentence[slot] = counting(pick(grammar.slots[slot]!.filter((phrase) => phrase !== replaced)))
  })
  const insert = (sentence: string[]): void => {
    const { isList, units } = pick(next)
    if (isList) units.splice(random(units.length + 1), 0, [sentence])
    else pick(units).push(sentence)
  }
  for (const sentence of some(0, 3, newSentence)) {
    counting(spoken(sentence))
    insert(sentence)
  }
  if (movesRules) for (const { unit, sentence } of some(1, 2, take)) insert(unit.splice(unit.indexOf(sentence), 1)[0]!)
  if (reorders) some(1, 4, () => next.splice(random(next.length), 0, ...next.splice(random(next.length), 1)))

  const [before, after] = [written(old, oldWidth), written(next, newWidth)]
  // The grammar can make one sentence twice, and it is not lost while a copy is left.
  const left = new Set(next.flatMap(({ units }) => units.flat().map(spoken)))
  const dropped = takenOut.filter((sentence) => !left.has(sentence))
  return { language, before, after, changedWords, dropped, isRearranged: reorders || rewraps || movesRules }
}

const SIZES: Record<Language, number> = { English: 200, Hebrew: 20, Chinese: 20 }

/** The tests use the first seeds, and the diff was tuned on those. */
export const corpus = (firstSeed = 1): Rewrite[] =>
  (Object.keys(SIZES) as Language[]).flatMap((language) =>
    Array.from({ length: SIZES[language] }, (_, i) => rewrite(firstSeed + i, language)),
  )
