import type { Review } from '../../shared/api/inbox'
import { Radio } from '../components/fields'
import { Npub } from '../components/Npub'
import { AgentText } from '../components/text/AgentText'

type Props = { review: Review; chosen: string | undefined; onChoose: (key: string) => void }

export function TargetPicker({ review, chosen, onChoose }: Props) {
  return (
    <fieldset className="card target-picker">
      <legend>Which agent does this draft mean?</legend>
      {review.candidates.map(({ key, name, pubkey, detail }) => (
        <Radio
          key={key}
          name="target"
          checked={key === chosen}
          onChange={() => onChoose(key)}
          label={<AgentText text={name ?? review.name} />}
          description={
            <>
              {pubkey !== '' && (
                <>
                  <Npub pubkey={pubkey} /> ·{' '}
                </>
              )}
              <AgentText text={detail} />
            </>
          }
        />
      ))}
    </fieldset>
  )
}
