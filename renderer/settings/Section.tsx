import { useId, type ReactNode, type Ref } from 'react'

type Props = { title: string; about?: string; ref?: Ref<HTMLElement>; children: ReactNode }

/** A titled card, whose children are its rows. */
export function Section({ title, about, ref, children }: Props) {
  const id = useId()
  return (
    <section ref={ref} className="settings-section" aria-labelledby={id}>
      <h2 id={id}>{title}</h2>
      {about && <p className="muted">{about}</p>}
      <div className="card settings-rows">{children}</div>
    </section>
  )
}

/** One fact or choice, with its buttons as children. */
export function Row({ title, note, children }: { title: ReactNode; note?: ReactNode; children?: ReactNode }) {
  return (
    <div className="settings-row">
      <div>
        <p className="settings-row-title">{title}</p>
        {note && <p className="field-description">{note}</p>}
      </div>
      {children && <div className="cluster">{children}</div>}
    </div>
  )
}
