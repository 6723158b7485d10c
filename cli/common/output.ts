/** What a terminal would obey or hide: controls, direction marks, separators and other format characters. */
const UNSAFE = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu

const escaped = (text: string): string =>
  text.replace(UNSAFE, (found) =>
    found.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  )

/** One line of JSON. The escapes are JSON's own, so a parser reads the exact text. */
export function printJson(value: unknown, stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(`${escaped(JSON.stringify(value))}\n`)
}

/** Exact for a script, and with anything unsafe spelled out for a terminal. */
export function printText(text: string): void {
  process.stdout.write(`${process.stdout.isTTY ? escaped(text) : text}\n`)
}

/** For a person. What follows a line break is indented, so that quoted text cannot pass for a line of our own. */
export function printLine(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(`${escaped(text).replaceAll('\n', '\n    ')}\n`)
}

/** Buzz's categories keep Buzz's exit codes. */
export const EXIT_CODES = {
  user_error: 1,
  relay_error: 2,
  network_error: 2,
  delivery_unknown: 2,
  auth_error: 3,
  key_error: 3,
  revoked: 3,
  error: 4,
  incomplete_history: 4,
  timeout: 5,
  not_accepted: 6,
}

export type Failure = keyof typeof EXIT_CODES

/** A mistyped argument gets quoted back, and may be a key or an invite. */
const withoutSecrets = (message: string): string =>
  message.replace(/[a-z]+1[02-9ac-hj-np-z]{100,}|nsec1\w{20,}|(?<=')(--[\w-]+=)?[0-9a-f]{64}(?=')/gi, '[hidden]')

/** Reports a failure as Buzz's CLI does, and gives the exit code. */
export function printFailure(error: Failure, message: string, retryable = false): number {
  printJson({ error, message: withoutSecrets(message), retryable }, process.stderr)
  return EXIT_CODES[error]
}

/** The same as a plain line, for the commands that people run. */
export function printPlainFailure(error: Failure, message: string): number {
  printLine(withoutSecrets(message), process.stderr)
  return EXIT_CODES[error]
}
