import type { ReactNode } from 'react'
import './figures.css'

/** A row of small cards, each one fact under its name. */
export function Figures({ figures }: { figures: Record<string, ReactNode> }) {
  return (
    <dl className="figures">
      {Object.entries(figures).map(([name, figure]) => (
        <div key={name} className="card">
          <dt className="muted small">{name}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  )
}
