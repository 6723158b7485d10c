import { AgentText } from './AgentText'

/** A short value and the one that it replaces. `before` is null when it is not known. */
export function ValueDiff({ before, after }: { before: string | null; after: string }) {
  const [old, next] = [<AgentText text={before ?? ''} isOneLine />, <AgentText text={after} isOneLine />]
  if (before === null || before === after) return <span className="value-diff">{next}</span>
  return (
    <span className="value-diff">
      <del>{old}</del> to <ins>{next}</ins>
    </span>
  )
}
