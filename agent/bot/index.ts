export { startBot, type Bot } from './bot'
export { command } from './command'
export type { BotArgument, BotCommand, BotContext, BotPolicy, BotRequest, BotValues } from './command'
export type { BotOptions } from './setup'
