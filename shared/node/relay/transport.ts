import type { RelayError } from './relay-error'

export type SocketListener = {
  message(text: string): void
  pong(): void
  /** Called once, when the socket ends for any reason. */
  closed(error: RelayError): void
}

export type Socket = { send(text: string): void; ping(): void; close(): void }

export type HttpRequest = {
  headers: Record<string, string>
  body?: string
  timeoutMs?: number
  connectTimeoutMs?: number
  signal?: AbortSignal
}
export type HttpResponse = { status: number; body: string; date?: string }

/** All that the client needs from the network. Both calls reject with a `RelayError`. */
export type Transport = {
  dial(url: string, listener: SocketListener, signal?: AbortSignal): Promise<Socket>
  /** POST when there is a body, otherwise GET. Redirects are not followed. */
  request(url: string, request: HttpRequest): Promise<HttpResponse>
}
