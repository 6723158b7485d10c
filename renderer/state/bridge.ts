import type { Bridge } from '../../shared/ipc'

declare global {
  interface Window {
    countersign: Bridge
  }
}

export const bridge = window.countersign
