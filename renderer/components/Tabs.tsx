import type { ReactNode } from 'react'
import { Tab, TabList, TabPanel, Tabs as AriaTabs } from 'react-aria-components/Tabs'
import { grouped } from '../../shared/protocol/base/text'

type Props<Value> = {
  label: string
  tabs: readonly { value: Value; label: string; count?: number }[]
  value: Value
  onChange: (value: Value) => void
  /** What the chosen tab shows. The panel is a flex column that fills the rest of the pane. */
  children: ReactNode
}

export function Tabs<Value extends string>({ label, tabs, value, onChange, children }: Props<Value>) {
  return (
    <AriaTabs className="tabs" selectedKey={value} onSelectionChange={(key) => onChange(key as Value)}>
      <TabList aria-label={label}>
        {tabs.map((tab) => (
          <Tab key={tab.value} id={tab.value}>
            {tab.label} {tab.count ? <span>{grouped(tab.count)}</span> : null}
          </Tab>
        ))}
      </TabList>
      <TabPanel key={value} id={value}>
        {children}
      </TabPanel>
    </AriaTabs>
  )
}
