import type { Bridge } from '../../shared/api/calls'

declare global {
  interface Window {
    countersign: Bridge
  }
}

export const bridge = window.countersign
