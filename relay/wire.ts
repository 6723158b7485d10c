import type { Duplex, Writable } from 'node:stream'
import type { WebSocket } from 'ws'
import type { Limits } from './limits'

/** Past this, stored events and further requests wait for the reader. */
export const PAUSE_AT_BYTES = 1_048_576
const FRAME_END = Buffer.from(']')

export function drained(stream: Writable): Promise<void> {
  return new Promise((resolve) => {
    if (!stream.writableNeedDrain) return resolve()
    const finish = (): void => {
      stream.off('drain', finish).off('close', finish)
      resolve()
    }
    stream.on('drain', finish).on('close', finish)
  })
}

/** The sending half of a socket. A frame is delivered in order, or the connection ends: none is skipped. */
export class Wire {
  constructor(
    readonly socket: WebSocket,
    readonly stream: Duplex,
    readonly limits: Limits,
  ) {}

  get isOpen(): boolean {
    return this.socket.readyState === this.socket.OPEN
  }

  get isFull(): boolean {
    return this.socket.bufferedAmount > PAUSE_AT_BYTES
  }

  send(...frame: unknown[]): void {
    this.#write(JSON.stringify(frame))
  }

  sendEvent(subscription: string, json: Uint8Array): void {
    this.#write(Buffer.concat([Buffer.from(`["EVENT",${JSON.stringify(subscription)},`), json, FRAME_END]))
  }

  #write(text: string | Buffer): void {
    if (!this.isOpen) return
    // Frames written in one turn of the event loop leave together, or as soon as they fill the stream's buffer.
    if (this.stream.writableCorked === 0) {
      this.stream.cork()
      process.nextTick(() => this.stream.uncork())
    }
    this.socket.send(text, { binary: false })
    if (this.stream.writableLength >= this.stream.writableHighWaterMark) this.stream.uncork()
    if (this.socket.bufferedAmount > this.limits.unsentBytes) this.socket.close(1013, 'too far behind: reconnect')
  }
}
