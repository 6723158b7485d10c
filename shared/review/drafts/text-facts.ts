import type { DraftRequest, SettingKey } from '../../protocol/drafts/request'

type Fact = { inputs: unknown[]; value: unknown }

const facts = new WeakMap<DraftRequest, Map<string, Fact>>()

/**
 * Reading a long text is slow, and a row is drawn again whenever its agent changes. So each fact about one setting of
 * a request is kept for as long as the request is, and is worked out again only when its inputs differ.
 */
export function textFact<Inputs extends unknown[], Value>(
  request: DraftRequest,
  key: SettingKey,
  compute: (...inputs: Inputs) => Value,
  ...inputs: Inputs
): Value {
  const known = facts.get(request) ?? new Map<string, Fact>()
  const name = `${compute.name} ${key}`
  let fact = known.get(name)
  if (!fact?.inputs.every((input, i) => input === inputs[i])) fact = { inputs, value: compute(...inputs) }
  facts.set(request, known.set(name, fact))
  return fact.value as Value
}
