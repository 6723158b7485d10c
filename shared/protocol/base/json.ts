export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** Gives `undefined`, which no JSON text can, for text that is not JSON. The parser's message would quote the text. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** Gives a test of whether a value differs, as JSON, from the last one that was tested under the same name. */
export function changeDetector(): (name: string, value: unknown) => boolean {
  const last = new Map<string, string>()
  return (name, value) => {
    const [text, before] = [JSON.stringify(value), last.get(name)]
    last.set(name, text)
    return text !== before
  }
}
