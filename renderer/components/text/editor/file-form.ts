/** What a text has that an editor should not show, and must not lose: a leading BOM, and CRLF on every line. */
export type FileForm = { bom: string; lineEnd: '\n' | '\r\n' }

/** With mixed line ends, each CR stays in the editor as a character of its line. */
export const formOf = (text: string): FileForm => ({
  bom: text.startsWith('\ufeff') ? '\ufeff' : '',
  lineEnd: text.includes('\r\n') && !/(?<!\r)\n/.test(text) ? '\r\n' : '\n',
})

export const toEditable = (text: string, { bom, lineEnd }: FileForm): string =>
  text.slice(bom.length).replaceAll(lineEnd, '\n')
export const fromEditable = (text: string, { bom, lineEnd }: FileForm): string => bom + text.replaceAll('\n', lineEnd)
