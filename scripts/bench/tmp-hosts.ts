import { hosts } from './sections/hosts'
import { Report } from './report'
const report = new Report()
await hosts({ report, scaled: (n: number) => n } as never)
process.exit(0)
