import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react'
import { Dialog as AriaDialog, Heading } from 'react-aria-components/Dialog'
import { Modal, ModalOverlay } from 'react-aria-components/Modal'
import { Button } from './Button'

type DialogProps = {
  title: ReactNode
  /** Escape calls it. A click outside does not, so that a stray one loses nothing. */
  onClose: () => void
  role?: 'dialog' | 'alertdialog'
  isWide?: boolean
  /** The buttons at the foot. */
  actions?: ReactNode
  children: ReactNode
}

/** Open for as long as it is mounted. Its library is large, so the first screen imports it with `lazily`. */
export function Dialog({ title, onClose, role = 'dialog', isWide = false, actions, children }: DialogProps) {
  const overlay = useRef<HTMLDivElement>(null)
  // When the focused control is replaced, the focus is on the body for a moment, where react-aria hears no Escape.
  const closeFromBody = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== 'Escape' || event.target !== document.body || overlay.current?.inert) return
    event.preventDefault()
    onClose()
  })
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => closeFromBody(event)
    window.addEventListener('keydown', listener)
    return () => window.removeEventListener('keydown', listener)
  }, [])
  return (
    <ModalOverlay ref={overlay} className="dialog-overlay" isOpen onOpenChange={onClose}>
      <Modal className="dialog" data-wide={isWide || undefined}>
        <AriaDialog role={role}>
          <Heading slot="title">{title}</Heading>
          <div className="stack">{children}</div>
          {actions && <div className="dialog-actions">{actions}</div>}
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  )
}

type ConfirmProps = Pick<DialogProps, 'title' | 'onClose' | 'children'> & {
  confirmLabel?: string
  isDangerous?: boolean
  onConfirm: () => void
}

/** The focus starts on Cancel, and the second click of a double click does not count, so no slip confirms. */
export function ConfirmDialog({ confirmLabel = 'Confirm', isDangerous, onConfirm, ...rest }: ConfirmProps) {
  const actions = (
    <>
      <Button autoFocus onClick={rest.onClose}>
        Cancel
      </Button>
      <Button variant={isDangerous ? 'danger' : 'primary'} onClick={(event) => event.detail < 2 && onConfirm()}>
        {confirmLabel}
      </Button>
    </>
  )
  return <Dialog role="alertdialog" actions={actions} {...rest} />
}
