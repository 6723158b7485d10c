import { Component, type ReactNode } from 'react'
import { messageOf } from '../../shared/protocol/base/result'
import { Button } from './Button'
import { EmptyState } from './EmptyState'

/** A failure is forgotten when `resetKey` changes. */
type Props = { resetKey?: unknown; children: ReactNode }
type State = { message: string | null }

export class ErrorBoundary extends Component<Props, State> {
  override state: State = { message: null }

  static getDerivedStateFromError = (error: unknown): State => ({ message: messageOf(error) })

  override componentDidUpdate({ resetKey }: Props): void {
    if (this.state.message !== null && resetKey !== this.props.resetKey) this.setState({ message: null })
  }

  override render(): ReactNode {
    if (this.state.message === null) return this.props.children
    return (
      <EmptyState
        icon="warning"
        title="This could not be shown"
        actions={<Button onClick={() => this.setState({ message: null })}>Try again</Button>}
      >
        <p role="alert">{this.state.message}</p>
        <p>Your drafts and decisions are safe.</p>
      </EmptyState>
    )
  }
}
