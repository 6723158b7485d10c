const PATHS = {
  check: 'M3 8.5l3.2 3.2L13 4.5',
  warning: 'M8 2.2l6.3 11.1H1.7zM8 6.6v3M8 11.4v.1',
  info: 'M8 1.8a6.2 6.2 0 100 12.4A6.2 6.2 0 008 1.8zM8 7.4V11M8 5v.1',
  clock: 'M8 1.8a6.2 6.2 0 100 12.4A6.2 6.2 0 008 1.8zM8 4.6V8l2.2 1.4',
  close: 'M4 4l8 8M12 4l-8 8',
  plus: 'M8 3v10M3 8h10',
  down: 'M4 6l4 4 4-4',
  up: 'M4 10l4-4 4 4',
  arrow: 'M2.5 8h11M9.5 4l4 4-4 4',
  inbox: 'M2 9l1.8-5.5h8.4L14 9v3.5H2zM2 9h3.5l1 1.6h3l1-1.6H14',
  search: 'M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.4 10.4l3.1 3.1',
}

export type IconName = keyof typeof PATHS

/** Decoration only: the text beside it carries the meaning. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="icon" viewBox="0 0 16 16" aria-hidden>
      <path d={PATHS[name]} />
    </svg>
  )
}
