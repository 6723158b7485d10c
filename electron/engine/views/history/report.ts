import { stringify } from 'csv-stringify/sync'
import { FIELD_LABELS, FIELDS } from '../../../../shared/protocol/drafts/fields'
import { labelOf, pathOf, type SettingKey } from '../../../../shared/protocol/drafts/request'
import { OUTCOME_LABELS, type HistoryEntry, type RecordedChange } from '../../../../shared/review/history/entry'
import { npubOf } from '../../../../shared/protocol/events/keys'
import { spellOut } from '../../../../shared/review/text/hidden'

type Column = [heading: string, cell: (entry: HistoryEntry) => string | number | null | undefined]

/** Without the T and the Z, spreadsheets read it as a date. */
const utc = (at: number | null): string | null =>
  at === null ? null : new Date(at * 1000).toISOString().slice(0, 19).replace('T', ' ')
const yesOrNo = (fact: boolean): string => (fact ? 'yes' : 'no')

const shown = (value: string | null, key: SettingKey): string | null => value ?? (pathOf(key) ? '(deleted)' : null)

const STAGES: Record<string, (change: RecordedChange) => string | null> = {
  Earlier: ({ key, before }) => before && shown(before.value, key),
  Proposed: ({ key, proposed }) => shown(proposed, key),
  Edited: ({ key, edited }) => (edited === 'left-out' ? '(left out)' : edited && shown(edited.value, key)),
}

const valueColumns = (label: string, isWanted: (key: SettingKey) => boolean): Column[] =>
  Object.entries(STAGES).map(([stage, valueOf]) => [
    `${stage} ${label}`,
    ({ changes }) => changes.filter(({ key }) => isWanted(key)).map(valueOf)[0],
  ])

/** New columns go at the end, so that a sheet which reads the earlier ones by position keeps working. */
const COLUMNS: Column[] = [
  ['Agent', ({ name }) => name],
  ['Action', ({ action }) => action],
  ['Verdict', ({ outcome }) => OUTCOME_LABELS[outcome]],
  ['Reason', ({ reason }) => reason],
  ['Sent (UTC)', ({ sentAt }) => utc(sentAt)],
  ['Decided (UTC)', ({ decidedAt }) => utc(decidedAt)],
  [
    'Waited (seconds)',
    ({ sentAt, decidedAt }) => (decidedAt === null || sentAt === null ? null : Math.max(0, decidedAt - sentAt)),
  ],
  ['Edited', ({ isEdited }) => yesOrNo(isEdited)],
  ['Conflict', ({ hasConflict }) => yesOrNo(hasConflict)],
  ...FIELDS.flatMap((field) => valueColumns(FIELD_LABELS[field], (key) => key === field)),
  ['Sender', ({ sender, ownChange }) => (ownChange ? null : sender.name)],
  ['Sender key', ({ sender, ownChange }) => (ownChange ? null : npubOf(sender.pubkey))],
  ['Agent key', ({ target }) => target?.pubkey && npubOf(target.pubkey)],
  ['Channel', ({ channel }) => channel?.name ?? channel?.id],
  ['Request id', ({ requestId }) => requestId],
  ['Draft id', ({ id }) => id],
  ['Resolution ids', ({ decisions }) => decisions.map(({ id }) => id).join(' ')],
  ['Own change', ({ ownChange }) => ownChange],
  ['Version', ({ version }) => version],
  ['Rationale', ({ why }) => why],
  [
    'Comments',
    ({ comments }) =>
      comments.map(({ setting, line, text }) => `${labelOf(setting)}, line ${line}: ${text}`).join('\n'),
  ],
  ['File', ({ keys }) => keys.map(pathOf).find(Boolean)],
  ...valueColumns('file', (key) => pathOf(key) !== undefined),
]

/** The library's own escape looks at the first character alone, and spreadsheets may trim the spaces before a formula. */
const LOOKS_LIKE_FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/

function asText(value: string): string {
  const text = spellOut(value)
  return LOOKS_LIKE_FORMULA.test(text) ? `'${text}` : text
}

/** Every text is quoted, so that a spreadsheet that splits on semicolons or tabs cannot start a cell in its middle. */
const toCsv = (cells: unknown[], bom = false): string =>
  stringify([cells], { bom, quoted_string: true, record_delimiter: 'windows', cast: { string: asText } })

/** The byte-order mark is what makes Excel read UTF-8. */
export function* reportText(entries: Iterable<HistoryEntry>): Generator<string> {
  yield toCsv(
    COLUMNS.map(([heading]) => heading),
    true,
  )
  for (const entry of entries) yield toCsv(COLUMNS.map(([, cell]) => cell(entry)))
}
