import { FIELDS } from '../../shared/protocol/drafts/fields'
import { Banner } from '../components/Banner'
import { useCall } from '../state/useCall'
import { FieldChange } from './FieldChange'

/** Without `base` it shows the whole configuration, and with it only what differs. */
type Props = { agent: string; version: string; base: { id: string; name: string } | null }

export function VersionValues({ agent, version, base }: Props) {
  const after = useCall('agentValues', { agent, version })
  const before = useCall('agentValues', base && { agent, version: base.id })
  const error = after.error ?? before.error
  if (error)
    return (
      <Banner tone="danger" role="alert" title="This version could not be read.">
        {error}
      </Banner>
    )
  // Half of an answer would be drawn as a change that never happened.
  if (!after.value || after.isStale || before.isStale) return <div className="timeline-waiting" />
  const [values, earlier] = [after.value, before.value ?? {}]
  const fields = FIELDS.filter((field) => values[field] !== earlier[field])
  if (fields.length === 0) return <p className="muted">These two versions are the same.</p>
  return fields.map((field) => {
    const [old, next] = [earlier[field], values[field]]
    if (next === undefined)
      return (
        <FieldChange
          key={field}
          field={field}
          before={null}
          after={old ?? ''}
          caption={`in ${base?.name}; unknown in this one`}
        />
      )
    const caption = !base ? '' : old === undefined ? `unknown in ${base.name}` : `against ${base.name}`
    return <FieldChange key={field} field={field} before={old ?? null} after={next} caption={caption} />
  })
}
