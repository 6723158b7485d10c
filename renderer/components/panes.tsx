import type { ReactNode } from 'react'

/** The top of a list pane. Its title is the screen's heading, and its children are buttons. */
export function PaneHeader({ title, note, children }: { title: string; note?: ReactNode; children?: ReactNode }) {
  return (
    <div className="pane-header">
      <h1>{title}</h1>
      {note && <span className="pane-note truncate">{note}</span>}
      {children}
    </div>
  )
}

type DetailProps = { title: ReactNode; meta?: ReactNode; level?: 1 | 2; children?: ReactNode }

/** The top of the wide pane, with buttons as its children. It stays in view above a `.page`, which scrolls. */
export function DetailHeader({ title, meta, level = 2, children }: DetailProps) {
  const Heading = `h${level}` as const
  return (
    <div className="detail-header">
      <Heading className="title">{title}</Heading>
      <div className="cluster">{children}</div>
      {meta && <div className="detail-meta">{meta}</div>}
    </div>
  )
}

type RowProps = {
  title: ReactNode
  badges?: ReactNode
  titleEnd?: ReactNode
  detail?: ReactNode
  detailEnd?: ReactNode
}

/** The two lines of a list row, beside its avatar. The title and the detail are cut short, and the rest is not. */
export function RowLines({ title, badges, titleEnd, detail, detailEnd }: RowProps) {
  return (
    <div className="row-lines">
      <div>
        <strong className="truncate">{title}</strong> {badges} <span className="row-end">{titleEnd}</span>
      </div>
      <div>
        <span className="truncate">{detail}</span> <span className="row-end">{detailEnd}</span>
      </div>
    </div>
  )
}
