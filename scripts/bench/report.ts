import { availableParallelism, cpus, totalmem } from 'node:os'

export const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN
export const median = (values: number[]): number => percentile(values, 0.5)

export const whole = (value: number): string => Math.round(value).toLocaleString('en-US')
export const times = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 2 : 1)}x`
export const megabytes = (kilobytes: number): string => `${whole(kilobytes / 1024)} MB`
export function duration(ms: number): string {
  if (ms < 1) return `${(ms * 1000).toFixed(ms < 0.01 ? 1 : 0)} µs`
  return ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(2)} s`
}

export async function timed(work: () => unknown): Promise<number> {
  const started = performance.now()
  await work()
  return performance.now() - started
}

/** One after another. */
export async function repeat<T>(count: number, work: (index: number) => Promise<T>): Promise<T[]> {
  const results: T[] = []
  for (let index = 0; index < count; index++) results.push(await work(index))
  return results
}

function table(rows: string[][]): string {
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => row[column]!.length)))
  const [head, ...body] = rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column]!)))
  return [head!, widths.map((width) => '-'.repeat(width)), ...body].map((row) => `| ${row.join(' | ')} |`).join('\n')
}

/** Collects results, echoing each as it comes, and prints them as the Markdown tables of docs/performance.md. */
export class Report {
  readonly #targets: string[][] = []
  readonly #timings: string[][] = []

  target(what: string, measured: string, target: string, isMet: boolean): void {
    this.#add(this.#targets, [what, measured, target, isMet ? 'yes' : 'NO'])
  }

  timing(what: string, size: string, measured: string | number): void {
    this.#add(this.#timings, [what, size, typeof measured === 'number' ? duration(measured) : measured])
  }

  text(scale: number): string {
    const { electron, node } = process.versions
    const memory = `${Math.round(totalmem() / 2 ** 30)} GB`
    return [
      `${cpus()[0]?.model}, ${availableParallelism()} cores, ${memory}; Electron ${electron} (Node ${node}); scale ${scale}.`,
      ...(this.#targets.length > 0 ? [table([['What', 'Measured', 'Target', 'Met'], ...this.#targets])] : []),
      ...(this.#timings.length > 0 ? [table([['What', 'Size', 'Measured'], ...this.#timings])] : []),
    ].join('\n\n')
  }

  #add(rows: string[][], row: string[]): void {
    rows.push(row)
    console.error(`  ${row.join(' | ')}`)
  }
}
