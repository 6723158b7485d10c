import { useId, type ReactNode } from 'react'

export function Section({ title, about, children }: { title: string; about?: string; children: ReactNode }) {
  const id = useId()
  return (
    <section className="settings-section" aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {about && <p className="muted">{about}</p>}
      </header>
      <div className="stack">{children}</div>
    </section>
  )
}
