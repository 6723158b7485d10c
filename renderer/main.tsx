import './styles/tokens.css'
import './styles/fonts.css'
import './styles/base.css'
import './styles/layout.css'
import './components/components.css'
import './components/buttons.css'
import './components/fields.css'
import './components/tabs.css'
import './components/dialog.css'
import './components/lists.css'
import './components/pickers.css'
import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import { ErrorBoundary } from './components/ErrorBoundary'
import { Frame } from './frame/Frame'
import { SessionGate } from './setup/SessionGate'
import './shortcuts/keys'

const root = document.body.appendChild(document.createElement('div'))
root.id = 'root'

// Chromium keeps compiled code only for what runs while this module does, so the first screen is drawn here and now.
flushSync(() =>
  createRoot(root).render(
    <ErrorBoundary>
      <SessionGate>
        <Frame />
      </SessionGate>
    </ErrorBoundary>,
  ),
)
