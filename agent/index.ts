export * from './bot'
export * from './core'
