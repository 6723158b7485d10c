import type { ChatCalls } from '../../../shared/api/chat'
import type { Feature } from '../context'
import { Chat } from './chat'

export const startChat: Feature<ChatCalls> = (context) => new Chat(context).calls
