import { stringify } from 'csv-stringify/sync'
import { FIELD_LABELS, FIELDS } from '../../../../shared/protocol/drafts/fields'
import { OUTCOME_LABELS, type HistoryEntry } from '../../../../shared/api/history'
import { npubOf } from '../../../../shared/protocol/events/keys'
import { spellOut } from '../../../../shared/review/text/hidden'

type Column = [heading: string, cell: (entry: HistoryEntry) => string | number | null | undefined]

/** Without the T and the Z, spreadsheets read it as a date. */
const utc = (at: number | null): string | null =>
  at === null ? null : new Date(at * 1000).toISOString().slice(0, 19).replace('T', ' ')
const yesOrNo = (fact: boolean): string => (fact ? 'yes' : 'no')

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
  ...FIELDS.flatMap((field) =>
    (['Earlier', 'Proposed', 'Edited'] as const).map((stage): Column => [
      `${stage} ${FIELD_LABELS[field]}`,
      ({ changes }) => {
        const change = changes.find((each) => each.field === field)
        return { Earlier: change?.before?.value, Proposed: change?.proposed, Edited: change?.edited }[stage]
      },
    ]),
  ),
  ['Sender', ({ sender }) => sender.name],
  ['Sender key', ({ sender }) => npubOf(sender.pubkey)],
  ['Agent key', ({ target }) => target?.pubkey && npubOf(target.pubkey)],
  ['Channel', ({ channel }) => channel?.name ?? channel?.id],
  ['Request id', ({ requestId }) => requestId],
  ['Draft id', ({ id }) => id],
  ['Resolution ids', ({ decisions }) => decisions.map(({ id }) => id).join(' ')],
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
