/**
 * One argument of an `Exec` key, by the Desktop Entry Specification: quoted, with its quoting escaped once more as the
 * value of any key is, and with no `%` that could be read as a field code.
 */
const execArgument = (argument: string): string =>
  `"${argument.replace(/["`$\\]/g, '\\$&')}"`.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%')

export const autostartEntry = (command: string[]): string =>
  [
    '[Desktop Entry]',
    'Type=Application',
    'Name=Countersign',
    'Comment=Listen for drafts from your agents',
    `Exec=${command.map(execArgument).join(' ')}`,
    'Icon=countersign-console',
    'Terminal=false',
    '',
  ].join('\n')
