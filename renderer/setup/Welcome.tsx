import { FileDiff, PenLine, ShieldCheck } from 'lucide-react'
import { Icon } from '../components/Icon'

const POINTS = [
  { icon: PenLine, text: 'An agent asks to change its own instructions.' },
  { icon: FileDiff, text: 'You see what would change, and accept or decline.' },
  { icon: ShieldCheck, text: 'The agent runs only what you signed.' },
]

/** What Countersign is for, on the very first screen. */
export function Welcome() {
  return (
    <ul className="welcome">
      {POINTS.map(({ icon, text }) => (
        <li key={text}>
          <Icon name={icon} /> {text}
        </li>
      ))}
    </ul>
  )
}
