/** `draft` is any signed acceptance, and `outbox` one that is not sent yet. The other two are Buzz records. */
export type ValueSource = { from: 'draft' | 'outbox' | 'persona' | 'instance'; id: string; at: number }

/** A `value` of null is a deleted file, or a field that the Buzz record leaves to Buzz Desktop's own default. */
export type CurrentValue = { value: string | null; source: ValueSource }
