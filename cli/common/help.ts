export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value]

export const examples = (...lines: string[]): string => `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`
