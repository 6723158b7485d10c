import { availableParallelism, cpus, totalmem } from 'node:os'
import { messageOf } from '../../shared/protocol/base/result'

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

export const medianTime = async (count: number, work: (index: number) => unknown): Promise<number> =>
  median(await repeat(count, (index) => timed(() => work(index))))

/** Two figures from one run, and how they compare. */
export const against = (ratio: number, ours: number, baseline: number, format = duration): string =>
  `${times(ratio)} (${format(ours)} against ${format(baseline)})`

function table(rows: string[][]): string {
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => row[column]!.length)))
  const [head, ...body] = rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column]!)))
  return [head!, widths.map((width) => '-'.repeat(width)), ...body].map((row) => `| ${row.join(' | ')} |`).join('\n')
}

/** Collects results, echoing each as it comes, and prints them as the Markdown tables of docs/performance.md. */
export class Report {
  readonly #targets: string[][] = []
  /** One row for each thing timed, with its sizes side by side. */
  readonly #timings = new Map<string, string[]>()
  readonly #failures: string[] = []

  get hasFailures(): boolean {
    return this.#failures.length > 0
  }

  target(what: string, measured: string, target: string, isMet: boolean): void {
    const row = [what, measured, target, isMet ? 'yes' : 'NO']
    this.#targets.push(row)
    console.error(`  ${row.join(' | ')}`)
  }

  /** For a figure that may be up to `most` times its baseline. */
  atMost(what: string, ours: number, baseline: number, most: number, baselineName: string, format = duration): void {
    const ratio = ours / baseline
    this.target(what, against(ratio, ours, baseline, format), `at most ${most}x ${baselineName}`, ratio <= most)
  }

  timing(what: string, size: string, measured: string | number): void {
    const cell = `${typeof measured === 'number' ? duration(measured) : measured} (${size})`
    this.#timings.set(what, [...(this.#timings.get(what) ?? []), cell])
    console.error(`  ${what} | ${cell}`)
  }

  failure(what: string, error: unknown): void {
    this.#failures.push(`- Not measured: ${what}. ${messageOf(error).split('\n')[0]}`)
    console.error(`  FAILED: ${what}`, error)
  }

  text(scale: number): string {
    const { electron, node } = process.versions
    const machine = `${cpus()[0]?.model}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GB`
    const timings = [...this.#timings].map(([what, cells]) => [what, cells.join('; ')])
    return [
      `${machine}; Electron ${electron} (Node ${node}); scale ${scale}; ${Math.round(process.uptime() / 60)} minutes.`,
      ...(this.#targets.length > 0
        ? ['### Targets', table([['What', 'Measured', 'Target', 'Met'], ...this.#targets])]
        : []),
      ...(timings.length > 0 ? ['### Other timings', table([['What', 'Measured (size)'], ...timings])] : []),
      ...(this.hasFailures ? [this.#failures.join('\n')] : []),
    ].join('\n\n')
  }
}
