import type { ChatCalls } from '../../shared/ipc/chat'
import type { Feature } from '../engine/context'
import { Chat } from './chat'

export const startChat: Feature<ChatCalls> = (context) => new Chat(context).calls
