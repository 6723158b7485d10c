import { Signature } from 'lucide-react'
import { Icon } from './Icon'

export function Brand() {
  return (
    <p className="brand">
      <Icon name={Signature} /> Countersign
    </p>
  )
}
