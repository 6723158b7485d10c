import type { ChatCalls } from '../../shared/ipc/chat'
import type { Guards } from '../ipc/guards/shapes'

export const chatGuards: Guards<ChatCalls> = {}
