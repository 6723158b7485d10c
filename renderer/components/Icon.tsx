import {
  ArrowRight,
  Check,
  ChevronDown,
  ChevronUp,
  Clock,
  Inbox,
  Info,
  Plus,
  Search,
  TriangleAlert,
  X,
  type LucideIcon,
} from 'lucide-react'

/** The icons that many screens share, so that one meaning keeps one picture. */
const COMMON = {
  check: Check,
  warning: TriangleAlert,
  info: Info,
  clock: Clock,
  close: X,
  plus: Plus,
  down: ChevronDown,
  up: ChevronUp,
  arrow: ArrowRight,
  inbox: Inbox,
  search: Search,
}

/** A common icon by its name, or any icon from lucide-react. */
export type IconName = keyof typeof COMMON | LucideIcon

/** Decoration only: the text beside it carries the meaning. */
export function Icon({ name }: { name: IconName }) {
  const Picture = typeof name === 'string' ? COMMON[name] : name
  return <Picture className="icon" aria-hidden />
}
