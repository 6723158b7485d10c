import type { ComponentProps } from 'react'
import { DateField } from './DateField'
import './inline-date.css'

/** A date field with its label beside it, for a row of filters. */
export const InlineDate = (props: ComponentProps<typeof DateField>) => <DateField className="inline-date" {...props} />
