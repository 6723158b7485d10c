import type { ChatCalls } from '../../shared/ipc/chat'
import type { Feature } from '../engine/context'

export const startChat: Feature<ChatCalls> = () => ({}) as never
