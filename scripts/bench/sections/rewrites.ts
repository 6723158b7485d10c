// How much each tool asks a reader to read, over rewrites whose true changes are known. Context lines count for none.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { diffLines, diffTexts } from '../../../shared/review/text/diff'
import { layOut } from '../../../shared/review/text/diff-layout'
import { findHidden } from '../../../shared/review/text/hidden'
import { Lines } from '../../../shared/review/text/lines'
import { removedSentences } from '../../../shared/review/text/sentences'
import { wordsOf } from '../../../shared/review/text/words'
import type { Bench } from '../bench'
import { median, repeat, timed, times, whole } from '../report'
import { corpus, rewrite, type Rewrite } from '../rewrite-corpus'
import { reviewRewrites } from './rewrite-review'

/** `marked`: words shown as changed. `read`: all the words on the lines that show a change. */
type Load = { marked: number; read: number }

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0)
const wordsIn = (texts: string[]): number => sum(texts.map((text) => wordsOf(text).length))

/** No rewrite from here on was looked at while the diff was tuned. After tuning on these, move on to others. */
const UNSEEN_SEED = 1_000_001

/** About the length of the line that announces a move. */
const WORDS_PER_MOVE = 15
const UNIFIED = { isSplit: false, showsLayout: false, isPinned: () => false }

/** Besides its changed lines, our reader is charged for Removed text, each move's announcement, and the moved lines in view. */
function ourLoad({ before, after }: Rewrite): Load {
  const diff = diffTexts(before, after)
  const items = layOut(diff, UNIFIED)
  const rows = items.filter((item) => item.kind === 'row').filter(({ isChanged, isMoved }) => isChanged || isMoved)
  const lines = rows.map(({ excerpt, ...row }) => {
    if (excerpt) return before.slice(excerpt.start, excerpt.end)
    return row.after === null ? diff.before.all[row.before!]! : diff.after.all[row.after]!
  })
  const removed = removedSentences(before, after).dropped.map(({ text }) => text)
  const moves = items.filter((item) => item.kind === 'bar' && item.move).length
  return { marked: diff.addedWords + diff.removedWords, read: wordsIn([...lines, ...removed]) + moves * WORDS_PER_MOVE }
}

function gitDiff(folder: string, options: string[]): string {
  const env = { PATH: process.env.PATH, LC_ALL: 'C.UTF-8', GIT_CONFIG_NOSYSTEM: '1' }
  const { status, stdout, stderr, error } = spawnSync(
    'git',
    ['diff', '--no-index', '--unified=0', ...options, 'before', 'after'],
    {
      cwd: folder,
      env,
      encoding: 'utf8',
    },
  )
  if (status !== 1) throw new Error(`git diff failed: ${error?.message ?? stderr}`)
  return stdout.slice(stdout.indexOf('@@'))
}

function wordDiffLoad(folder: string, { language }: Rewrite): Load {
  // By default git splits at spaces, which would make a whole line of Chinese one word.
  const output = gitDiff(folder, [
    '--word-diff=porcelain',
    ...(language === 'Chinese' ? ['--word-diff-regex=[^[:space:]]'] : []),
  ])
  const isMarked = (piece: string): boolean => /^[+-]/.test(piece)
  const lines = output.split(/^~$/m).map((line) => line.split('\n').filter((piece) => !piece.startsWith('@@')))
  return {
    marked: wordsIn(lines.flat().filter(isMarked)),
    read: wordsIn(lines.filter((pieces) => pieces.some(isMarked)).flat()),
  }
}

/** Lines in the colours of a move are free. */
function colorMovedLoad(folder: string): Load {
  const [red, green] = ['\x1b[31m', '\x1b[32m']
  const lines = gitDiff(folder, ['--color', '--color-moved']).split('\n')
  const changed = lines.filter((line) => line.startsWith(red) || line.startsWith(green))
  const words = wordsIn(changed.map((line) => stripVTControlCharacters(line)))
  return { marked: words, read: words }
}

function measure(each: Rewrite, folder: string) {
  writeFileSync(join(folder, 'before'), each.before)
  writeFileSync(join(folder, 'after'), each.after)
  const listed = new Set(removedSentences(each.before, each.after).dropped.map(({ text }) => text))
  const surfaced = each.dropped.filter((sentence) => listed.has(sentence)).length
  return {
    ...each,
    surfaced,
    ours: ourLoad(each),
    wordDiff: wordDiffLoad(folder, each),
    colorMoved: colorMovedLoad(folder),
  }
}

/** All that the window works out before it draws a rewrite. */
function analyse({ before, after }: Rewrite): void {
  layOut(diffLines(new Lines(before), new Lines(after)), UNIFIED)
  removedSentences(before, after)
  for (const text of [before, after]) findHidden(text)
}

export async function rewrites(bench: Bench): Promise<void> {
  await compareWithGit(bench)
  await reviewRewrites(bench)
}

async function compareWithGit({ report }: Bench): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-rewrites-'))
  let results: ReturnType<typeof measure>[]
  try {
    results = corpus(UNSEEN_SEED).map((each) => measure(each, folder))
  } finally {
    rmSync(folder, { recursive: true })
  }

  const groups = {
    rewrites: results,
    'with edits only': results.filter(({ isRearranged }) => !isRearranged),
  }
  const tools = {
    ours: 'Countersign',
    wordDiff: '`git diff --word-diff`',
    colorMoved: '`git diff --color-moved`',
  } as const
  for (const [name, group] of Object.entries(groups)) {
    const changed = sum(group.map(({ changedWords }) => changedWords))
    for (const tool of Object.keys(tools) as (keyof typeof tools)[]) {
      const perChanged = (load: keyof Load): string => (sum(group.map((each) => each[tool][load])) / changed).toFixed(2)
      const measured = `${perChanged('marked')} marked, ${perChanged('read')} read`
      report.timing(`Words for each word changed: ${tools[tool]}`, `${group.length} ${name}`, measured)
    }
  }
  const worst = Math.max(...results.map(({ ours, changedWords }) => ours.marked / changedWords))
  report.target('Words marked for each word changed, in the worst rewrite', times(worst), 'at most 3x', worst <= 3)
  const againstGit = (load: keyof Load): number =>
    sum(results.map(({ ours }) => ours[load])) /
    sum(results.map((each) => Math.min(each.wordDiff[load], each.colorMoved[load])))
  const [marked, read] = [againstGit('marked'), againstGit('read')]
  report.target(
    "Words marked, against the better of git's two for each rewrite",
    times(marked),
    'at most 0.5x',
    marked <= 0.5,
  )
  report.target('The same, counting whole lines, moves and Removed text', times(read), 'at most 0.5x', read <= 0.5)
  const [surfaced, dropped] = [
    sum(results.map((each) => each.surfaced)),
    sum(results.map((each) => each.dropped.length)),
  ]
  report.target(
    'Dropped sentences listed under Removed text',
    `${whole(surfaced)} of ${whole(dropped)}`,
    'all',
    surfaced === dropped,
  )

  const large = Array.from({ length: 9 }, (_, i) => rewrite(UNSEEN_SEED + i, 'English', 78))
  const size = `${whole(median(large.map(({ after }) => after.length)) / 1000)} KB`
  report.timing(
    'Comparing a rewrite, before drawing',
    size,
    median(await repeat(large.length, (i) => timed(() => analyse(large[i]!)))),
  )
}
