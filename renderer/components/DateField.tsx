import { parseDate } from '@internationalized/date'
import { CalendarDays, ChevronLeft, ChevronRight } from 'lucide-react'
import {
  Calendar,
  CalendarCell,
  CalendarGrid,
  DateInput,
  DatePicker,
  DateSegment,
  Group,
  Popover,
} from 'react-aria-components/DatePicker'
import { Heading } from 'react-aria-components/Heading'
import { IconButton } from './Button'
import { FieldLabel, FieldNote } from './FieldParts'
import { leaveOnEscape, type FieldProps } from './fields'

/** `value` is "YYYY-MM-DD", or "" for no date. */
type Props = FieldProps & {
  value: string
  onChange: (value: string) => void
  size?: 'normal' | 'small'
  className?: string
}

export function DateField({ value, onChange, size, className = '', ...field }: Props) {
  return (
    <DatePicker
      className={`field ${className}`}
      data-size={size}
      value={value === '' ? null : parseDate(value)}
      onChange={(date) => onChange(date?.toString() ?? '')}
      isInvalid={Boolean(field.error)}
    >
      <FieldLabel {...field} />
      <Group className="input picker" onKeyDownCapture={leaveOnEscape}>
        <DateInput className="date-segments">{(segment) => <DateSegment segment={segment} />}</DateInput>
        <IconButton icon={CalendarDays} label="Calendar" />
      </Group>
      <FieldNote {...field} />
      <Popover className="popover" offset={4} placement="bottom start">
        <Calendar className="calendar">
          <div>
            <IconButton slot="previous" icon={ChevronLeft} label="Previous month" />
            <Heading />
            <IconButton slot="next" icon={ChevronRight} label="Next month" />
          </div>
          <CalendarGrid>{(date) => <CalendarCell date={date} />}</CalendarGrid>
        </Calendar>
      </Popover>
    </DatePicker>
  )
}
